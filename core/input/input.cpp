#include "core/input/input.h"

#include "core/container/embedded.h"
#include "core/container/pdb.h"
#include "core/dxil/load.h"
#include "core/input/legacy.h"
#include "core/input/text_forms.h"
#include "core/ir/reader.h"
#include "core/support/files.h"
#include "core/support/json_document.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::input {
namespace {

Expected<InputFile> fileWith(const std::string& path, Expected<dxil::Shader> shader) {
    if (!shader)
        return failure("is damaged, or newer than shader model 6.9: {}; compile it again",
                       messageOf(shader.takeError()));
    return InputFile{.path = path, .shaders{std::make_shared<const dxil::Shader>(std::move(*shader))}};
}

Expected<InputFile> loadContainer(const std::string& path, container::Container container) {
    if (isLegacyShader(container))
        return fileWith(path, legacyShader(path, std::move(container)));
    if (container.find("DXIL") || container.find("ILDB"))
        return fileWith(path, dxil::shaderFromContainer(path, std::move(container)));
    if (const std::optional<Bytes> part = container.find("RTS0")) {
        const ByteBuffer signature(part->begin(), part->end());
        return InputFile{.path = path,
                         .rootSignatures = {signature},
                         .rootSignature = signature,
                         .rootSignatureHash = container.hash};
    }
    if (container.find("PDBI") || container.find("SRCI"))
        return failure(
            "is a slim PDB, with sources and no code; open the shader, or see its sources with `dxlens symbols`");
    return failure("holds no code, only {} such as reflection; open the file that `dxc -Fo` wrote",
                   counted(container.parts.size(), "other part"));
}

Expected<InputFile> loadEmbedded(const std::string& path, container::FoundContainers found) {
    std::vector<container::EmbeddedContainer>& containers = found.whole;
    if (containers.empty())
        return failureFromText(found.damage);
    if (containers.size() == 1 && found.damage.empty())
        return loadContainer(path, std::move(containers.front().container));
    InputFile file{.path = path};
    for (size_t index = 0; index < containers.size(); ++index) {
        const std::string name = text("{}#{}", path, index);
        Expected<InputFile> item = within(name, loadContainer(name, std::move(containers[index].container)));
        if (!item) {
            file.problems.push_back(messageOf(item.takeError()));
            continue;
        }
        llvm::append_range(file.shaders, item->shaders);
        if (file.rootSignatures.empty()) {
            file.rootSignature = std::move(item->rootSignature);
            file.rootSignatureHash = item->rootSignatureHash;
        }
        llvm::append_range(file.rootSignatures, item->rootSignatures);
    }
    if (!found.damage.empty())
        file.problems.push_back(text("{}: {}", path, found.damage));
    if (file.shaders.empty())
        return failure("holds {}, but no shader that can be read; `dxlens extract` saves each of them",
                       counted(containers.size(), "whole container"));
    return file;
}

Expected<dxil::Shader> shaderFromBitcode(const std::string& path, Bytes bytes) {
    if (container::isProgram(bytes)) {
        DXLENS_ASSIGN(const container::Program program, container::readProgram(bytes));
        bytes = program.bitcode;
    }
    DXLENS_ASSIGN(ir::Module module, ir::readBitcode(bytes));
    return dxil::shaderFromModule(path, std::move(module));
}

Expected<InputFile> loadAssembly(const std::string& path, std::string_view source) {
    Expected<dxil::Shader> shader = shaderFromAssembly(path, source);
    if (!shader)
        return failure("{}; mend the text, or open the compiled shader", messageOf(shader.takeError()));
    return fileWith(path, std::move(shader));
}

/// Says what a file is instead, where its first word tells.
Error refuse(Bytes bytes, std::string_view source) {
    const uint32_t magic = ByteReader(bytes).u32();
    if (bytes.empty())
        return failure("is empty; check that the compiler wrote it");
    if (std::string_view("DXBC").starts_with(asText(bytes)) || llvm::all_of(bytes, std::logical_not()))
        return failure("is cut short, or holds only zeros; copy or compile it again");
    if (magic == 0x07230203 || magic == 0x03022307)
        return failure("is SPIR-V, for Vulkan; compile the HLSL without -spirv to get DXIL");
    if (const uint32_t model = magic >> 8 & 0xFF; magic >> 17 == 0x7FFF && model >= 1 && model <= 3)
        return failure("is a Direct3D 9 shader; compile it for shader model 6");
    if (llvm::StringRef(source).ltrim().starts_with("{")) {
        // A scenario with a slip in its syntax is not known for one, and ends up here.
        DXLENS_TRY(parseJson(source).takeError());
        return failure("is not a compiled Direct3D shader, but JSON; give a scenario to `dxlens run`, a manifest with "
                       "--manifest, and a state object with --state-object");
    }
    return failure("is not a compiled Direct3D shader; compile HLSL with `dxc -T PROFILE -Fo FILE` and open that");
}

Expected<InputFile> recognize(const std::string& path, Bytes bytes) {
    if (container::isContainer(bytes)) {
        DXLENS_ASSIGN(container::Container first, container::readContainer(bytes));
        if (asText(bytes).find("DXBC", first.bytes.size()) == std::string_view::npos)
            return loadContainer(path, std::move(first));
    } else if (container::isPdb(bytes)) {
        DXLENS_ASSIGN(container::Pdb pdb, container::readPdb(bytes));
        return loadContainer(path, std::move(pdb.container));
    } else if (container::isProgram(bytes) || ir::isBitcode(bytes)) {
        return fileWith(path, shaderFromBitcode(path, bytes));
    }
    if (container::FoundContainers found = container::findContainers(bytes);
        !found.whole.empty() || !found.damage.empty())
        return loadEmbedded(path, std::move(found));
    DXLENS_ASSIGN(const std::string source, decodeText(bytes));
    if (isListingInHeader(source))
        return failure("is a C header whose array of bytes is missing or damaged; compile it again");
    return isAssembly(source) ? loadAssembly(path, source) : refuse(bytes, source);
}

}  // namespace

Expected<InputFile> loadBytes(const std::string& path, Bytes bytes) {
    return within(path, recognize(path, bytes));
}

Expected<InputFile> loadFile(const std::string& path) {
    DXLENS_ASSIGN(const ByteBuffer bytes, readFile(path));
    return loadBytes(path, bytes);
}

Expected<dxil::ShaderPtr> onlyShaderOf(const InputFile& file) {
    if (file.shaders.empty())
        return failure("{}: holds a root signature and no shader; name a shader", file.path);
    if (!file.problems.empty())
        return failureFromText(llvm::join(file.problems, "\n"));
    if (file.shaders.size() > 1)
        return failure("{}: holds {} shaders; save them with `dxlens extract` and name one", file.path,
                       file.shaders.size());
    return file.shaders.front();
}

Expected<dxil::ShaderPtr> loadShader(const std::string& path) {
    DXLENS_ASSIGN(const InputFile file, loadFile(path));
    return onlyShaderOf(file);
}

}  // namespace dxlens::input
