// PLACEHOLDER (shell)
#include "ui/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/table.h"
#include "ui/widgets/text.h"

namespace dxlens::ui {

std::unique_ptr<View> makeOverviewView() {
    return nullptr;
}

}  // namespace dxlens::ui
