// PLACEHOLDER (signature)
#include "ui/view.h"
#include "ui/views/views.h"

namespace dxlens::ui {

std::unique_ptr<View> makeSignaturesView() {
    return nullptr;
}

}  // namespace dxlens::ui
