// PLACEHOLDER (shell)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeCodeView() {
    return nullptr;
}

}  // namespace dxlens::ui
