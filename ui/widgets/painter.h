#pragma once

#include "ui/picture/picture.h"

#include <imgui.h>

namespace dxlens::ui {

/// Turns a picture's shapes into triangles.
class Painter {
public:
    /// `origin` is where the picture's (0, 0) goes, and `scale` the pixels for each of its units.
    Painter(ImDrawList& list, Point origin, float scale);

    /// Skips what lies outside the list's clip rectangle. Lines that `isLit` accepts a subject of are drawn thicker.
    void paint(const Picture& picture, const std::function<bool(const Subject&)>& isLit = {}) const;
    void paint(const Box& box) const;
    void paint(const Label& label) const;
    void paint(const Line& line) const;

    /// In picture units.
    Rect visible() const { return visible_; }

private:
    ImVec2 place(Point point) const { return {origin_.x + point.x * scale_, origin_.y + point.y * scale_}; }
    ImVec2 snap(Point point) const;
    void paintDashes(ImVec2 from, ImVec2 to, ImU32 color, float thickness, float& travelled) const;

    ImDrawList* list_;
    Point origin_;
    float scale_;
    Rect visible_;
};

}  // namespace dxlens::ui
