// PLACEHOLDER (viewid)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeViewIdView() {
    return nullptr;
}

}  // namespace dxlens::ui
