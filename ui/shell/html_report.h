#pragma once

#include "ui/workspace/pipeline.h"

namespace dxlens::ui {

/// One page without scripts or links: the pipeline's findings, and every picture and analysis of each of its shaders,
/// or only of `member`. It lays the views out in a shell of its own, so it is not to be called during a frame.
Expected<std::string> htmlReport(const Recipe& recipe, std::optional<size_t> member, const std::string& compiler);

}  // namespace dxlens::ui
