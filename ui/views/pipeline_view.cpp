// PLACEHOLDER (viewid)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makePipelineView() {
    return nullptr;
}

}  // namespace dxlens::ui
