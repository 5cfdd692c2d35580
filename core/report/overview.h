#pragma once

#include "core/dxil/shader.h"
#include "core/support/json.h"

// What a shader declares about itself. Each adds nothing where there is nothing to say.
namespace dxlens::report {

/// "threads" and "stage_state".
void addStageState(Json& json, const dxil::EntryPoint& entry);
/// The same on one line: "threads 8x8x1, wave size 32".
std::string stageStateText(const dxil::EntryPoint& entry);

/// "required_features" and "parts".
void addContainer(Json& json, const container::Container& container);
std::string featuresText(const container::Container& container);
std::string partsText(const container::Container& container);

}  // namespace dxlens::report
