#include "core/input/input.h"

#include "core/dxil/load.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace dxlens::input {
namespace {

namespace fs = llvm::sys::fs;

Expected<InputFile> loadContainer(const std::string& path, Bytes bytes) {
    DXLENS_ASSIGN(container::Container container, container::readContainer(bytes));
    const std::optional<Bytes> rootSignature = container.find("RTS0");
    if (rootSignature && !container.find("DXIL") && !container.find("ILDB"))
        return InputFile{.path = path, .rootSignature{rootSignature->begin(), rootSignature->end()}};
    Expected<dxil::Shader> shader = dxil::shaderFromContainer(path, std::move(container));
    if (!shader)
        return failure("is damaged: {}; compile it again", messageOf(shader.takeError()));
    return InputFile{.path = path, .shaders{std::make_shared<const dxil::Shader>(std::move(*shader))}};
}

Expected<InputFile> recognize(const std::string& path, Bytes bytes) {
    if (bytes.empty())
        return failure("is empty; check that the compiler wrote it");
    if (container::isContainer(bytes))
        return loadContainer(path, bytes);
    return failure("is not a compiled Direct3D shader; compile HLSL with `dxc -T PROFILE -Fo FILE` and open that");
}

bool looksLikeShader(const std::string& path) {
    const auto start = llvm::MemoryBuffer::getFileSlice(path, 4, 0, /*IsVolatile=*/true);
    return start && container::isContainer(asBytes((*start)->getBuffer()));
}

}  // namespace

Expected<InputFile> loadBytes(const std::string& path, Bytes bytes) {
    return within(path, recognize(path, bytes));
}

Expected<InputFile> loadFile(const std::string& path) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path));
    return loadBytes(path, bytes);
}

Expected<dxil::ShaderPtr> loadShader(const std::string& path) {
    DXLENS_ASSIGN(const InputFile file, loadFile(path));
    if (file.shaders.empty())
        return failure("{}: holds a root signature and no shader; name a shader", path);
    if (file.shaders.size() > 1)
        return failure("{}: holds {} shaders; save them with `dxlens extract` and name one", path, file.shaders.size());
    return file.shaders.front();
}

std::vector<std::string> expandFolders(std::span<const std::string> paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (!fs::is_directory(path)) {
            files.push_back(path);
            continue;
        }
        const auto first = static_cast<std::ptrdiff_t>(files.size());
        std::error_code code;
        for (fs::recursive_directory_iterator entry(path, code, /*follow_symlinks=*/false), end; entry != end;
             entry.increment(code))
            if (fs::is_regular_file(entry->path()) && looksLikeShader(entry->path()))
                files.push_back(entry->path());
        std::sort(files.begin() + first, files.end());
    }
    return files;
}

}  // namespace dxlens::input
