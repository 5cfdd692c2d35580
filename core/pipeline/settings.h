#pragma once

#include "core/pipeline/fixed_state.h"
#include "core/pipeline/unchecked.h"
#include "core/raytracing/application_state.h"
#include "core/signature/input_layout.h"

namespace dxlens::pipeline {

struct RootSignatureFile {
    std::string path;
    ByteBuffer bytes;                                          ///< serialized, with or without a container
    container::HashStatus hash = container::HashStatus::None;  ///< of its file
};

/// What the application says about a pipeline beside its shaders. Whatever is left out is listed as unchecked.
struct Settings {
    /// One takes the place of any that the shaders embed. Libraries take a global and a local one, as defaults.
    std::vector<RootSignatureFile> rootSignatures;
    std::optional<std::vector<signature::InputElement>> inputLayout;
    uint32_t views = 1;                        ///< as in D3D12, 0 means 1
    std::optional<uint32_t> rasterizedStream;  ///< none takes the one that fits the pixel shader best
    raytracing::ApplicationState application;
    std::vector<std::string> silencedRules;
    std::vector<Unchecked> omissions;  ///< what the caller knows to be missing, such as a file that did not load
    FixedState state;
};

}  // namespace dxlens::pipeline
