#pragma once

#include "core/container/container.h"
#include "core/rootsig/root_signature.h"

namespace dxlens::patch {

/// A root signature that comes beside the shaders. Passes read and extend it like one that they embed.
struct RootSignatureFile {
    std::string path;
    rootsig::RootSignature signature;
    container::HashStatus hash = container::HashStatus::None;
};

}  // namespace dxlens::patch
