#pragma once

#include "ui/workspace/workspace.h"

namespace dxlens::ui {

/// The right panel: the selection's explanation and the view's own details, then the pipeline's changes and findings.
void drawInspector(Workspace& workspace, std::vector<Request>& requests);

}  // namespace dxlens::ui
