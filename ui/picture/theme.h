#pragma once

#include "ui/picture/color.h"

namespace dxlens::ui {

enum class Theme : uint8_t { Dark, Light };

struct Rgba {
    uint8_t red = 0;
    uint8_t green = 0;
    uint8_t blue = 0;
    uint8_t alpha = 0;
};

Rgba resolve(Color color, Theme theme);

}  // namespace dxlens::ui
