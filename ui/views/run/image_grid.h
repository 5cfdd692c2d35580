#pragma once

#include "core/run/result.h"
#include "ui/picture/color.h"
#include "ui/picture/geometry.h"

#include "ui/views/run/image_look.h"
#include <memory>

namespace dxlens::ui {

/// One layer of an output, ready to draw.
struct ImageTile {
    std::string title;
    std::string remark;    ///< good news, beside the title
    bool isBlank = false;  ///< a difference in which nothing differs
    uint32_t layer = 0;
    uint32_t width = 0;
    uint32_t height = 0;
    std::shared_ptr<const ByteBuffer> pixels;

    static ImageTile of(std::string title, const run::Output& output, uint32_t layer, const ImageLook& look = {},
                        std::span<const run::Fault> faults = {});
};

struct Pixel {
    uint32_t x = 0;
    uint32_t y = 0;
    uint32_t layer = 0;
    friend bool operator==(const Pixel&, const Pixel&) = default;
};

/// Images of one size that zoom and pan together: the wheel zooms, dragging pans, and a double click shows all again.
class ImageGrid {
public:
    struct Events {
        std::optional<Pixel> hovered;
        std::optional<Pixel> clicked;
        Point turn;      ///< dragged while there is nothing to pan
        float away = 0;  ///< dragged downwards with the right button
    };

    /// Takes the window's width and at most `height` screen pixels. A tile is found as "image/TITLE".
    Events draw(const std::vector<ImageTile>& tiles, float height, const std::optional<Pixel>& marked = {});
    float zoom() const { return zoom_; }
    void reset() { *this = {}; }

private:
    Rect placeImage(Rect room) const;
    void navigate(Rect room, const ImageTile& tile);
    void drawTile(const ImageTile& tile, Rect room, const std::optional<Pixel>& marked, Events& events);

    float zoom_ = 1;
    Point centre_ = {0.5F, 0.5F};  ///< as a fraction of the image
};

}  // namespace dxlens::ui
