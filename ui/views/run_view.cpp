// PLACEHOLDER (gpu)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeRunView() {
    return nullptr;
}

}  // namespace dxlens::ui
