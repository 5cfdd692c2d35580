#include "core/patch/root_signature_file.h"

#include "core/container/embedded.h"

namespace dxlens::patch {

Expected<RootSignatureFile> readRootSignatureFile(const std::string& path, Bytes contents) {
    const std::vector<container::EmbeddedContainer> found = container::findContainers(contents).whole;
    if (found.empty())
        return failure("{}: holds no root signature; compile it again", path);
    const container::Container& container = found.front().container;
    DXLENS_ASSIGN(rootsig::RootSignature signature, within(path, rootsig::readRootSignature(container.bytes)));
    return RootSignatureFile{path, std::move(signature), container.hash};
}

}  // namespace dxlens::patch
