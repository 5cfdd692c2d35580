// PLACEHOLDER (rays)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeRecordsView() {
    return nullptr;
}

}  // namespace dxlens::ui
