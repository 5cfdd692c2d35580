#include "ui/picture/flow.h"

#include <algorithm>

namespace dxlens::ui {

Rect Flow::take(float width) {
    if (x_ > line_.x && width > leftOnLine()) {
        x_ = line_.x;
        line_.y += line_.height + gap_.height;
    }
    const Rect rect = {x_, line_.y, std::min(width, line_.width), line_.height};
    x_ = rect.right() + gap_.width;
    bottom_ = rect.bottom();
    return rect;
}

}  // namespace dxlens::ui
