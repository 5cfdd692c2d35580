#pragma once

#include "core/project/description.h"

namespace dxlens::project {

/// Paths in a manifest are relative to its folder.
Expected<std::vector<Description>> readManifest(const std::string& path);
Expected<std::vector<Description>> parseManifest(std::string_view json, const std::string& folder);

/// Pipelines of whole files, for a manifest in `folder`.
std::string writeManifest(std::span<const Description> pipelines, const std::string& folder);

}  // namespace dxlens::project
