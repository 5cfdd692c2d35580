#pragma once

#include <span>
#include <string>
#include <vector>

// Where DXC's programs are looked for.
namespace dxlens::hlsl {

/// PATH, then the Vulkan SDK, then the Windows SDK. The current folder is not among them: it may be a download.
std::vector<std::string> toolFolders();

/// The folders of programs in an installation of the Windows SDK, the newest version first.
std::vector<std::string> toolFoldersOfWindowsSdk(const std::string& root);

/// The path of the first program of this name, which has no ".exe"; or empty.
std::string findTool(std::string_view name, std::span<const std::string> folders);

}  // namespace dxlens::hlsl
