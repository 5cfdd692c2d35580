#include "tests/support/mock_tool.h"

#include "core/support/files.h"
#include "core/support/platform/platform.h"

#include <filesystem>

namespace dxlens::test {

std::string mockTool(const ScratchFolder& folder, std::string_view name, std::string_view script) {
    folder.write(text("{}.script", name), script);
    std::string path = folder.path(text("{}{}", name, platform::kProgramSuffix));
    if (!std::filesystem::exists(path))
        std::filesystem::copy_file(siblingProgram("mock_tool"), path);
    return path;
}

}  // namespace dxlens::test
