#pragma once

#include <algorithm>

namespace dxlens::ui {

struct Point {
    float x = 0;
    float y = 0;
    friend bool operator==(const Point&, const Point&) = default;
};

struct Size {
    float width = 0;
    float height = 0;
    friend bool operator==(const Size&, const Size&) = default;
};

struct Rect {
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;

    float right() const { return x + width; }
    float bottom() const { return y + height; }
    Point center() const { return {x + width / 2, y + height / 2}; }
    Point leftMiddle() const { return {x, y + height / 2}; }
    Point rightMiddle() const { return {right(), y + height / 2}; }
    Point topMiddle() const { return {x + width / 2, y}; }
    Point bottomMiddle() const { return {x + width / 2, bottom()}; }
    /// Negative amounts grow it.
    Rect inset(float sides, float ends) const { return {x + sides, y + ends, width - 2 * sides, height - 2 * ends}; }
    Rect inset(float amount) const { return inset(amount, amount); }
    Rect moved(Point by) const { return {x + by.x, y + by.y, width, height}; }
    bool contains(Point point) const { return point.x >= x && point.x < right() && point.y >= y && point.y < bottom(); }
    bool encloses(const Rect& other) const {
        return x <= other.x && other.right() <= right() && y <= other.y && other.bottom() <= bottom();
    }
    /// The smallest that encloses both.
    Rect joined(const Rect& other) const {
        const Point corner = {std::min(x, other.x), std::min(y, other.y)};
        return {corner.x, corner.y, std::max(right(), other.right()) - corner.x,
                std::max(bottom(), other.bottom()) - corner.y};
    }
    bool overlaps(const Rect& other) const {
        return x <= other.right() && other.x <= right() && y <= other.bottom() && other.y <= bottom();
    }
    friend bool operator==(const Rect&, const Rect&) = default;
};

}  // namespace dxlens::ui
