#pragma once

#include "core/pipeline/settings.h"

namespace dxlens::pipeline {

inline constexpr uint32_t kManifestVersion = 1;

/// One pipeline, with its files still to be read.
struct PipelineFiles {
    std::string name;
    std::vector<std::string> paths;  ///< shaders, libraries and root signatures
    std::string stateObjectFile;
    std::string localRootSignatureFile;
    Settings settings;  ///< but for what those files give
};

/// Paths in a manifest are relative to its folder.
Expected<std::vector<PipelineFiles>> readManifest(const std::string& path);
Expected<std::vector<PipelineFiles>> parseManifest(std::string_view json, const std::string& folder);

}  // namespace dxlens::pipeline
