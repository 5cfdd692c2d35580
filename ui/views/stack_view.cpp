// PLACEHOLDER (urb)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeStackView() {
    return nullptr;
}

}  // namespace dxlens::ui
