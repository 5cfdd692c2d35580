#pragma once

#include "ui/workspace/jobs.h"
#include "ui/workspace/pipeline.h"

namespace dxlens::ui {

/// Reads files and folders, and groups them into pipelines: files that are named one by one form a single pipeline if
/// they fit together, and otherwise `project::likelyPipelines` groups them. A bad file leaves a gap in its pipeline,
/// and has an entry of its own that says why. If cancelled, it gives what it has.
std::vector<Pipeline> listPipelines(const std::vector<std::string>& paths, project::Store& store, Progress& progress);

/// The same for pipelines whose grouping is known. HLSL is not compiled until it is shown.
std::vector<Pipeline> listRecipes(const std::vector<Recipe>& recipes, project::Store& store, Progress& progress);

/// Of files that the user named as one pipeline, among which a JSON file by itself is a scenario.
Recipe recipeOf(std::string name, std::vector<std::string> files);

}  // namespace dxlens::ui
