#pragma once

#include "core/support/json_field.h"
#include "ui/workspace/pipeline.h"

// A recipe as workspaces and lessons store it, with its paths relative to their `folder`.
namespace dxlens::ui {

Json toJson(const Recipe& open, const std::string& folder);
Recipe readRecipe(const JsonField& item, const std::string& folder);
/// From the manifests that the recipes name, each of which is read once.
void addListedSettings(std::vector<Recipe>& recipes);

Json toJson(const std::vector<hlsl::Target>& targets);
std::vector<hlsl::Target> targetsOf(const JsonField& list);
/// Without the flags that only the user may give.
std::vector<hlsl::Target> withHarmlessFlags(std::vector<hlsl::Target> targets);

/// One that is out of range is no error: the window takes the nearest that there is.
size_t positionIn(const JsonField& field);

}  // namespace dxlens::ui
