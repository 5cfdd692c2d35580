#pragma once

#include "ui/picture/color.h"
#include "ui/picture/font.h"
#include "ui/picture/geometry.h"

#include <imgui.h>
#include <memory>
#include <vector>

// For views that call ImGui themselves, such as a listing or an image. Rectangles here are in screen pixels.
namespace dxlens::ui {

/// Picture units to screen pixels.
float px(float units);
/// In the current theme.
ImU32 packed(Color color);

class ScopedFont {
public:
    explicit ScopedFont(Font font);
    ScopedFont(const ScopedFont&) = delete;
    ScopedFont& operator=(const ScopedFont&) = delete;
    ~ScopedFont();
};

/// Draws at a place in the current window and font, without making an item. Gives the width.
float drawText(ImVec2 topLeft, std::string_view characters, Color color = Role::Text);

/// The same for a piece of a line, which is not recorded for tests.
float drawToken(Point topLeft, std::string_view characters, Color color);

Rect lastItemRect();
void fillRect(Rect rect, Color color, float radius = 0);
void outlineRect(Rect rect, Color color, float radius = 0, float thickness = 1);

/// Lets tests and `shot --click` find the last item, or any rectangle of the current window, by name.
void nameLastItem(std::string_view name);
void nameRect(std::string_view name, Rect rect);
/// Names `count` rows as "name/0" and so on, even those that a clipper leaves out.
void nameRows(std::string_view name, size_t count, Rect first);

/// Shows pixels without smoothing. They are uploaded once, and the texture is freed when `owner` is.
/// `rgba` holds four bytes for each pixel, from the top row down.
void drawPixels(const std::shared_ptr<const void>& owner, const uint8_t* rgba, uint32_t width, uint32_t height,
                Rect rect);

}  // namespace dxlens::ui
