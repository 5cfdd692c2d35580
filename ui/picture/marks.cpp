#include "ui/picture/marks.h"

#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

using Regions = std::vector<const Region*>;

Rect boundsOfAll(const Regions& regions) {
    Rect bounds = regions.front()->rect;
    for (const Region* region : regions)
        bounds = bounds.joined(region->rect);
    return bounds;
}

bool isEmptyCell(const Shape& shape) {
    const Box* box = std::get_if<Box>(&shape);
    return box && box->fill == Role::Cell && !box->border;
}

/// A label's rectangle may be far wider than its text.
Rect inkOf(const Shape& shape) {
    Rect rect = boundsOf(shape);
    if (const Label* label = std::get_if<Label>(&shape); label && !label->isVertical) {
        const float spare = rect.width - textWidth(label->text, label->font);
        rect = {rect.x + spare * static_cast<float>(label->align) / 2, rect.y, rect.width - spare, rect.height};
    }
    return rect;
}

bool isHeading(const Shape& shape) {
    const Label* label = std::get_if<Label>(&shape);
    return label && isBold(label->font);
}

/// "output/" for "output/FOG", by its first or its last slash.
std::string_view familyOf(std::string_view name, size_t slash) {
    return slash == std::string_view::npos ? name : name.substr(0, slash + 1);
}

/// One group for each cover that finds anything.
std::vector<Regions> coveredBy(const Picture& picture, const Marks& marks) {
    std::vector<Regions> groups(marks.covers.size() + 1);
    const std::string_view family = familyOf(marks.coverFrom, marks.coverFrom.find('/'));
    for (const Region& region : picture.regions()) {
        for (const auto [cover, group] : llvm::zip(marks.covers, groups))
            if (region.name.starts_with(cover))
                group.push_back(&region);
        if (groups.back().empty() ? region.name == marks.coverFrom : region.name.starts_with(family))
            groups.back().push_back(&region);
    }
    std::erase_if(groups, [](const Regions& group) { return group.empty(); });
    return groups;
}

Picture partOf(const Picture& picture, llvm::function_ref<bool(const Shape&)> keepsShape,
               llvm::function_ref<bool(const Region&)> keepsRegion, Point offset = {}) {
    Picture part;
    for (const Shape& shape : picture.shapes())
        if (keepsShape(shape))
            part.add(shape, offset);
    for (const Region& region : picture.regions()) {
        if (!keepsRegion(region))
            continue;
        Region moved = region;
        moved.rect = region.rect.moved(offset);
        part.add(std::move(moved));
    }
    return part;
}

Picture covered(const Picture& picture, const std::vector<Regions>& groups, const Region* pointedAt) {
    constexpr float kSlack = -1.5F;
    std::vector<Rect> lifted;
    std::vector<Rect> plates;
    for (const Regions& group : groups) {
        const auto liesOnGrid = [&](const Region* region) {
            return llvm::any_of(picture.shapesIn(region->rect.inset(3)),
                                [](const Shape* shape) { return isEmptyCell(*shape); });
        };
        if (llvm::none_of(group, liesOnGrid))
            plates.push_back(boundsOfAll(group));
        else
            for (const Region* region : group)
                lifted.push_back(region->rect);
    }
    const auto isIn = [](const std::vector<Rect>& areas, Rect rect) {
        return llvm::any_of(areas, [&](Rect area) { return area.inset(kSlack).encloses(rect); });
    };
    const auto showsThrough = [&](Rect rect) { return pointedAt && pointedAt->rect.inset(kSlack).encloses(rect); };
    Picture result = partOf(
        picture,
        [&](const Shape& shape) {
            if (const Line* line = std::get_if<Line>(&shape); line && !line->litBy.empty())  // a wire
                return llvm::none_of(std::array{line->points.front(), line->points.back()}, [&](Point end) {
                    return !showsThrough({end.x, end.y}) && isIn(lifted, {end.x, end.y});
                });
            const Rect rect = inkOf(shape);
            return !isIn(plates, rect) &&
                   (showsThrough(rect) || !isIn(lifted, rect) || isEmptyCell(shape) || isHeading(shape));
        },
        [&](const Region& region) {
            return &region == pointedAt || (!isIn(plates, region.rect) && !isIn(lifted, region.rect));
        });
    for (const Rect& plate : plates) {
        result.add(Box{.rect = plate, .fill = Role::Panel, .border = Role::Border, .radius = 5});
        result.add(Label{plate, "?", Font::Title, Role::Warning, Align::Center});
    }
    if (pointedAt && isIn(plates, pointedAt->rect))
        for (const Shape* shape : picture.shapesIn(pointedAt->rect))
            if (showsThrough(boundsOf(*shape)))
                result.add(*shape, {});
    result.add(Box{.rect = {picture.size().width, picture.size().height}});
    return result;
}

/// Where the note on a wrong answer hides least of what it is about. It has no height yet.
Rect placeOfNote(Rect source, Rect region, Size picture) {
    constexpr float kWidth = 400;
    constexpr float kLeastWidth = 220;
    constexpr float kGap = 20;
    constexpr float kNearBottom = 220;
    constexpr float kStripHeight = 120;  // such a picture has a canvas that cannot grow
    const Rect both = source.joined(region);
    const float right = (picture.height < kStripHeight ? source : both).right() + kGap;
    const float width = std::min(kWidth, picture.width);
    const float left = std::max(0.0F, std::min(source.x, picture.width - width));
    if (picture.width - right >= kLeastWidth)
        return {right, source.y, std::min(kWidth, picture.width - right), 0};
    if (picture.height - both.bottom() < kNearBottom)
        return {left, std::max(picture.height, both.bottom()) + kGap / 2, width, 0};
    return {left, both.bottom() + kGap, width, 0};
}

/// Gives all that it and the region take.
Rect addGuess(Picture& picture, const Guess& guess, const Region& region) {
    constexpr float kPadding = 9;
    const Objection objection = objectionTo(guess, region, picture.size());
    const Rect both = region.rect.joined(objection.place.value_or(region.rect));
    const Rect source = objection.place.value_or(region.rect);
    if (objection.place)
        picture.add(Box{.rect = source,
                        .fill = Color(Role::Error).faded(0.3F),
                        .border = Role::Error,
                        .radius = 4,
                        .borderWidth = 2,
                        .isDashed = true});
    Rect note = placeOfNote(source, region.rect, picture.size());
    Picture words;
    words.add(Label{{0, 0, note.width - 2 * kPadding, 20}, text("Not {}", guess.words), Font::Bold, Role::Error});
    words.addParagraph({0, 20}, note.width - 2 * kPadding, objection.rule, Font::Body, Role::Text);
    note.height = words.size().height + 2 * kPadding - 4;
    const float stem = std::max(source.x + 3, note.x + 3);
    std::vector<Point> link = {{stem, source.bottom()}, {stem, note.y}};
    if (note.y < both.bottom()) {
        note.y = std::max(0.0F, std::min(source.center().y - note.height / 2, picture.size().height - note.height));
        link = {source.rightMiddle(), {note.x, source.center().y}};
    }
    picture.add(Line{.points = link, .color = Role::Error, .width = 2});
    picture.add(Box{.rect = note, .fill = Role::Background, .border = Role::Error, .radius = 6, .borderWidth = 2});
    picture.add(words, {note.x + kPadding, note.y + kPadding - 3});
    picture.add(Region{std::string(kGuessRegion), objection.place.value_or(note), {}, [guess, rule = objection.rule] {
                           return Explanation{text("Not {}", guess.words), {}, {rule}};
                       }});
    return both.joined(note);
}

/// The heights at which a line across the picture meets no shape, from the top down, with both ends.
std::vector<float> gapsIn(const Picture& picture) {
    constexpr float kBelowHeading = 12;  // which belongs to what follows it
    std::vector<Rect> rects;
    for (const Shape& shape : picture.shapes())
        rects.push_back(boundsOf(shape).joined(boundsOf(shape).moved({0, isHeading(shape) ? kBelowHeading : 0})));
    std::ranges::sort(rects, {}, &Rect::y);
    std::vector<float> gaps = {0};
    float bottom = 0;
    for (const Rect& rect : rects) {
        // Rows that nearly touch belong together.
        if (constexpr float kLeastGap = 5; bottom > 0 && rect.y >= bottom + kLeastGap)
            gaps.push_back(rect.y);
        bottom = std::max(bottom, rect.bottom());
    }
    gaps.push_back(std::max(bottom, picture.size().height));
    return gaps;
}

}  // namespace

bool Marks::hides(std::string_view name) const {
    return name != point && llvm::any_of(covers, [&](const std::string& cover) { return name.starts_with(cover); });
}

Objection objectionTo(const Guess& guess, const Region& region, Size picture) {
    Objection objection = region.judge && guess.value ? region.judge(guess.quantity, *guess.value) : Objection();
    if (const std::optional<Rect> own = std::exchange(objection.place, std::nullopt)) {
        Rect place = own->moved({region.rect.x, region.rect.y});
        place.width = std::min(place.width, picture.width - place.x);
        if (place.width > 0 && Rect{0, 0, picture.width, picture.height}.inset(-2).encloses(place))
            objection.place = place;
    }
    if (objection.rule.empty())
        objection.rule = guess.rule;
    if (objection.rule.empty() && region.explain)
        if (const std::vector<std::string> reasons = region.explain().reasons; !reasons.empty())
            objection.rule = reasons.front();
    if (objection.rule.empty())
        objection.rule = "Compare it with what is ringed.";
    return objection;
}

MarkedPicture marked(Picture picture, const Marks& marks) {
    if (marks == Marks())
        return {std::move(picture)};
    const Region* pointedAt = marks.point.empty() ? nullptr : picture.findRegion(marks.point);
    const std::vector<Regions> groups = coveredBy(picture, marks);
    if (!pointedAt && groups.empty())
        return {std::move(picture)};
    const std::string& anchor = (pointedAt ? pointedAt : groups.front().front())->name;
    Regions family;
    for (const Region& region : picture.regions())
        if (region.name.starts_with(familyOf(anchor, anchor.rfind('/'))))
            family.push_back(&region);
    MarkedPicture result = {covered(picture, groups, pointedAt), boundsOfAll(family)};
    for (const std::string& cover : marks.covers)
        if (llvm::any_of(picture.regions(), [&](const Region& region) { return region.name.starts_with(cover); }))
            result.found.push_back(cover);
    for (const std::string& name : {marks.point, marks.coverFrom})
        if (picture.findRegion(name))
            result.found.push_back(name);
    if (!pointedAt)
        return result;
    const Size size = result.picture.size();
    const Rect ring = pointedAt->rect.inset(-3);
    // A ring at the edge must not widen the picture, which would then scroll.
    result.picture.add(Box{.rect = {ring.x, ring.y, std::min(ring.width, size.width - ring.x), ring.height},
                           .border = Role::Warning,
                           .radius = 7,
                           .borderWidth = 3});
    if (marks.guess)
        result.focus = result.focus->joined(addGuess(result.picture, *marks.guess, *pointedAt));
    return result;
}

Picture bandAround(const Picture& picture, Rect focus, float height) {
    const std::vector<float> gaps = gapsIn(picture);
    auto top = std::prev(std::upper_bound(gaps.begin() + 1, gaps.end() - 1, focus.y + 4));
    auto bottom = std::lower_bound(top + 1, gaps.end() - 1, focus.bottom());
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        if (bottom + 1 != gaps.end() && bottom[1] - *top <= height) {
            ++bottom;
            hasGrown = true;
        }
        if (top != gaps.begin() && *bottom - top[-1] <= height) {
            --top;
            hasGrown = true;
        }
    }
    const auto isInBand = [&](Rect rect) { return rect.center().y >= *top - 1 && rect.center().y < *bottom; };
    Picture band = partOf(
        picture, [&](const Shape& shape) { return isInBand(boundsOf(shape)); },
        [&](const Region& region) { return isInBand(region.rect); }, {0, -*top});
    band.add(Box{.rect = {picture.size().width, 0}});
    return band;
}

}  // namespace dxlens::ui
