#pragma once

#include "core/project/description.h"

// Tells what the user has named.
namespace dxlens::project {

/// By its name alone, for a path that must be a scenario or a manifest if it is no shader.
bool isJsonPath(std::string_view path);

/// Folders stand for the shaders in them, and a scenario by itself for its pipeline. Fails if that leaves no file.
Expected<Description> describeFiles(std::span<const std::string> paths);

/// A manifest's pipelines, or none for a JSON file of another kind.
Expected<std::optional<std::vector<Description>>> describeIfManifest(const std::string& path);

}  // namespace dxlens::project
