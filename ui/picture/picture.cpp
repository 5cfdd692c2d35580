#include "ui/picture/picture.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

std::vector<Point> bezier(Point from, Point fromHandle, Point toHandle, Point to) {
    constexpr int kSegments = 24;
    std::vector<Point> points;
    for (int step = 0; step <= kSegments; ++step) {
        const float t = static_cast<float>(step) / kSegments;
        const float u = 1 - t;
        const auto mix = [&](float Point::* axis) {
            return u * u * u * from.*axis + 3 * u * u * t * fromHandle.*axis + 3 * u * t * t * toHandle.*axis +
                   t * t * t * to.*axis;
        };
        points.push_back({mix(&Point::x), mix(&Point::y)});
    }
    return points;
}

template <class Rectangular>
Rectangular moved(Rectangular item, Point by) {
    item.rect = item.rect.moved(by);
    return item;
}

Line moved(Line line, Point by) {
    for (Point& point : line.points)
        point = {point.x + by.x, point.y + by.y};
    return line;
}

template <class Rectangular>
Rect extentOf(const Rectangular& item) {
    return item.rect;
}

Rect extentOf(const Line& line) {
    const auto [left, right] = std::ranges::minmax(line.points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(line.points, {}, &Point::y);
    return {left.x, top.y, right.x - left.x, bottom.y - top.y};
}

template <class Item>
std::vector<const Item*> itemsIn(Rect area, const std::vector<Item>& items, const RectIndex& index) {
    std::vector<const Item*> found;
    for (const size_t position : index.overlapping(area))
        found.push_back(&items[position]);
    return found;
}

}  // namespace

Rect boundsOf(const Shape& shape) {
    return std::visit([](const auto& item) { return extentOf(item); }, shape);
}

std::vector<Point> wire(Point from, Point to) {
    const float middle = (from.x + to.x) / 2;
    return bezier(from, {middle, from.y}, {middle, to.y}, to);
}

std::vector<Point> verticalWire(Point from, Point to) {
    const float middle = (from.y + to.y) / 2;
    return bezier(from, {from.x, middle}, {to.x, middle}, to);
}

std::vector<std::array<Point, 2>> hatchLines(Rect rect) {
    // Each line is x + y = sum. Sums are multiples of the pitch, so the lines of neighbouring boxes join.
    constexpr float kPitch = 7;
    std::vector<std::array<Point, 2>> lines;
    const auto last = static_cast<int64_t>((rect.right() + rect.bottom()) / kPitch);
    for (auto step = static_cast<int64_t>(std::ceil((rect.x + rect.y) / kPitch)); step <= last; ++step) {
        const float sum = step * kPitch;
        const float left = std::max(rect.x, sum - rect.bottom());
        const float right = std::min(rect.right(), sum - rect.y);
        lines.push_back({Point{left, sum - left}, Point{right, sum - right}});
    }
    return lines;
}

std::array<Point, 3> arrowhead(const Line& line) {
    const Point tip = line.points.back();
    const Point before = line.points[line.points.size() - 2];
    const float angle = std::atan2(tip.y - before.y, tip.x - before.x);
    const float length = 6 + line.width * 1.5F;
    const auto corner = [&](float turn) {
        return Point{tip.x - length * std::cos(angle + turn), tip.y - length * std::sin(angle + turn)};
    };
    return {tip, corner(-0.45F), corner(0.45F)};
}

void Picture::add(const Box& box) {
    cover({box.rect.right(), box.rect.bottom()});
    append(box);
}

void Picture::add(Label label) {
    const float room = label.isVertical ? label.rect.height : label.rect.width;
    const bool isShortened = !label.shortText.empty() && textWidth(label.text, label.font) > room;
    label.text = elided(isShortened ? label.shortText : label.text, room, label.font);
    label.shortText.clear();
    if (label.text.empty())
        return;
    // A generous rectangle around a short text is no reason to scroll.
    const bool endsEarly = label.align == Align::Left && !label.isVertical;
    cover({endsEarly ? label.rect.x + textWidth(label.text, label.font) : label.rect.right(), label.rect.bottom()});
    append(std::move(label));
}

void Picture::add(Line line) {
    if (line.points.size() < 2)
        return;
    for (const Point point : line.points)
        cover(point);
    append(std::move(line));
}

void Picture::add(Region region) {
    if (!region.subject)
        region.subject = Subject::other(region.name);
    regionIndex_.add(region.rect);
    regions_.push_back(std::move(region));
}

void Picture::add(const Shape& shape, Point offset) {
    std::visit([&](const auto& item) { add(moved(item, offset)); }, shape);
}

void Picture::add(const Picture& other, Point offset, std::string_view prefix) {
    for (const Shape& shape : other.shapes_)
        std::visit([&](const auto& item) { append(moved(item, offset)); }, shape);
    for (const Region& original : other.regions_) {
        Region region = moved(original, offset);
        if (region.subject == Subject::other(region.name))
            region.subject = {};
        region.name.insert(0, prefix);
        add(std::move(region));
    }
    cover({offset.x + other.size_.width, offset.y + other.size_.height});
}

void Picture::addBlock(Rect rect, Color color, std::string_view name, std::string_view detail) {
    add(Box{.rect = rect, .fill = color.soft(), .border = color, .radius = std::min(4.0F, rect.width / 4)});
    Rect inner = rect.inset(3, 0);
    Font font = Font::Body;
    for (const Font smaller : {Font::Small, Font::Tiny})
        if (textWidth(name, font) > inner.width || glyphHeight(font) + 2 > inner.height)
            font = smaller;
    if (glyphHeight(font) > inner.height + 1)
        return;
    const Font detailFont = smallFontFor(detail, inner.width);
    if (const float both = lineHeight(font) + glyphHeight(detailFont); !detail.empty() && both + 2 <= inner.height) {
        inner = {inner.x, inner.center().y - both / 2, inner.width, lineHeight(font)};
        add(Label{.rect = {inner.x, inner.bottom() - 1, inner.width, glyphHeight(detailFont)},
                  .text = std::string(detail),
                  .font = detailFont,
                  .color = Color(Role::Text).faded(0.72F),
                  .align = Align::Center});
    }
    add(Label{.rect = inner, .text = std::string(name), .font = font, .align = Align::Center});
}

void Picture::addPadding(Rect rect, std::string_view label) {
    add(Box{.rect = rect, .border = Role::Border, .hatch = Color(Role::FaintText).faded(0.7F), .radius = 2});
    const float width = textWidth(label, Font::Small) + 8;
    const float height = glyphHeight(Font::Small);
    if (label.empty() || width + 4 > rect.width || height + 2 > rect.height)
        return;
    const Rect plate = {rect.center().x - width / 2, rect.center().y - height / 2, width, height};
    add(Box{.rect = plate, .fill = Role::Background, .radius = 3});
    add(Label{plate, std::string(label), Font::Small, Role::DimText, Align::Center});
}

float Picture::addParagraph(Point topLeft, float width, std::string_view sentences, Font font, Color color) {
    float height = 0;
    std::string line;
    const auto endLine = [&] {
        add(Label{{topLeft.x, topLeft.y + height, width, lineHeight(font)}, std::exchange(line, {}), font, color});
        height += lineHeight(font);
    };
    for (const llvm::StringRef word : llvm::split(sentences, ' ')) {
        if (!line.empty() && textWidth(line + ' ' + word.str(), font) > width)
            endLine();
        line.append(line.empty() ? "" : " ").append(word);
    }
    if (!line.empty())
        endLine();
    return height;
}

void Picture::recolor(const std::function<Color(Color)>& change) {
    for (Shape& shape : shapes_) {
        if (Box* box = std::get_if<Box>(&shape))
            for (Color* color : {&box->fill, &box->border, &box->hatch})
                *color = change(*color);
        else if (Label* label = std::get_if<Label>(&shape))
            label->color = change(label->color);
        else
            std::get<Line>(shape).color = change(std::get<Line>(shape).color);
    }
}

std::vector<const Shape*> Picture::shapesIn(Rect area) const {
    return itemsIn(area, shapes_, shapeIndex_);
}

std::vector<const Region*> Picture::regionsIn(Rect area) const {
    return itemsIn(area, regions_, regionIndex_);
}

const Region* Picture::regionAt(Point point) const {
    const std::vector<const Region*> touching = regionsIn({point.x, point.y, 0, 0});
    for (const Region* region : llvm::reverse(touching))
        if (region->rect.contains(point))
            return region;
    return nullptr;
}

const Region* Picture::findRegion(std::string_view name) const {
    const auto found = std::ranges::find(regions_, name, &Region::name);
    return found == regions_.end() ? nullptr : &*found;
}

void Picture::append(Shape shape) {
    shapeIndex_.add(boundsOf(shape));
    shapes_.push_back(std::move(shape));
}

void Picture::cover(Point corner) {
    size_ = {std::max(size_.width, corner.x), std::max(size_.height, corner.y)};
}

}  // namespace dxlens::ui
