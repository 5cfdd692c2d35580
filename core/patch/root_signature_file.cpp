#include "core/patch/root_signature_file.h"

#include "core/input/embedded.h"

namespace dxlens::patch {

Expected<RootSignatureFile> readRootSignatureFile(const std::string& path, Bytes contents) {
    const std::vector<input::EmbeddedContainer> found = input::findContainers(contents).whole;
    if (found.empty())
        return failure("{}: holds no root signature; compile it again", path);
    const container::Container& container = found.front().container;
    DXLENS_ASSIGN(container::RootSignature signature, within(path, container::readRootSignature(container.bytes)));
    return RootSignatureFile{path, std::move(signature), container.hash};
}

}  // namespace dxlens::patch
