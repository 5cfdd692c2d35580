#pragma once

#include "ui/picture/picture.h"
#include "ui/views/pipeline/model.h"

// Both pictures refer to the model.
namespace dxlens::ui {

/// The stages from left to right, each output grid wired to the next input grid. Regions are named "VS" for a stage,
/// whose tag is its position plus 1, "VS/output/NORMAL" for an element, and "LIB/Miss" for an export.
Picture stagesPicture(const PipelineModel& model, Size room);

/// Root parameters, named "binding/0/2", wired to resources, named "resource/albedo".
Picture bindingsPicture(const PipelineModel& model, float width);

}  // namespace dxlens::ui
