// PLACEHOLDER (lead)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeDiffView() {
    return nullptr;
}

}  // namespace dxlens::ui
