#pragma once

#include <string>

// The paths that our files hold.
namespace dxlens {

/// The file that a file in `folder` means by `stored`. One file serves every system, so either slash separates folders,
/// unless a file has that very name. An empty path stays empty.
std::string pathFrom(const std::string& folder, const std::string& stored);
/// The reverse, with forward slashes, for absolute paths without links.
std::string pathToStore(const std::string& folder, const std::string& path);

std::string folderOf(std::string_view path);
/// Without "." and "..". On Windows, all spellings of a path give the same text.
std::string absolutePath(const std::string& path);
/// Absolute, with forward slashes, and with links resolved as far as the path exists.
std::string resolvedPath(const std::string& path);
/// For a path that we have put together, which would otherwise mix both kinds on Windows.
std::string withSystemSlashes(std::string_view path);

}  // namespace dxlens
