#pragma once

#include "ui/picture/picture.h"
#include "ui/views/pipeline/model.h"

// Both pictures refer to the model.
namespace dxlens::ui {

/// The stages from left to right, each output grid wired to the next input grid. Regions are named "VS" for a stage,
/// whose tag is its position, "VS/output/NORMAL" for an element, and "LIB/Miss" for an export.
Picture stagesPicture(const PipelineModel& model, Size room);

/// Root parameters, named "binding/0/2", wired to resources, named "resource/albedo".
Picture bindingsPicture(const PipelineModel& model, float width);

/// A block in its own colour, with a thicker border in that of its findings if it has any.
inline Box alarmedBox(Rect rect, Color color, Color alarm) {
    return {.rect = rect,
            .fill = color.soft(),
            .border = alarm ? alarm : color,
            .radius = 3,
            .borderWidth = alarm ? 2.0F : 1.0F};
}

}  // namespace dxlens::ui
