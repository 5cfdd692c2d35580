#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"
#include "ui/picture/picture.h"
#include "ui/picture/theme.h"

namespace dxlens::ui {

struct Bitmap {
    uint32_t width = 0;
    uint32_t height = 0;
    ByteBuffer rgba;
};

/// Fills the triangles that the screen would get, on the CPU, so that an export needs no device and has no window's
/// size. `scale` is lowered where the bitmap would be huge. Not to be called while a frame is being drawn.
Expected<Bitmap> rasterize(const Picture& picture, Theme theme, float scale);

/// A part of the frame that was last drawn, in the same way.
Bitmap rasterizeScreen(Rect area);

}  // namespace dxlens::ui
