#include "tests/support/data.h"

#include "core/input/input.h"
#include "core/support/files.h"
#include "core/support/output_files.h"
#include "core/support/paths.h"

#include <algorithm>
#include <filesystem>
#include <llvm/Support/FileSystem.h>

namespace dxlens::test {

std::string dataPath(std::string_view name) {
    const std::filesystem::path root = pathIn(folderOf(siblingProgram("dxlens")), DXLENS_SOURCE_FROM_PROGRAMS);
    return (root / (name.starts_with("examples") ? "assets" : "tests/data") / name).lexically_normal().string();
}

std::vector<std::string> dataFiles(std::string_view folder, std::string_view suffix) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(dataPath(folder)))
        if (const std::string name = entry.path().filename().string(); name.ends_with(suffix))
            names.push_back(text("{}/{}", folder, name));
    std::ranges::sort(names);
    return names;
}

dxil::ShaderPtr loadShader(std::string_view name) {
    return valueOf(input::loadShader(dataPath(name)));
}

ScratchFolder::ScratchFolder() {
    llvm::SmallString<128> created;
    if (const std::error_code code = llvm::sys::fs::createUniqueDirectory("dxlens-test", created))
        throw std::system_error(code);
    folder_ = created.str();
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string ScratchFolder::path(std::string_view name) const {
    return name.empty() ? folder_ : pathIn(folder_, name);
}

std::string ScratchFolder::write(std::string_view name, std::string_view contents) const {
    std::ignore = llvm::sys::fs::remove(path(name));  // it may be of another kind
    if (Error error = writeFile(path(name), asBytes(contents)))
        throw std::runtime_error(messageOf(std::move(error)));
    return path(name);
}

}  // namespace dxlens::test
