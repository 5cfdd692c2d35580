#include "ui/views/diff/pairs.h"

#include "ui/views/viewid/matrix.h"

#include <algorithm>

namespace dxlens::ui::comparison {
namespace {

using diff::Status;

constexpr float kGap = 28;
constexpr float kRowHeight = 22;
constexpr float kTitleHeight = 26;
constexpr float kNumberWidth = 34;
constexpr uint64_t kMostGridRows = 96;
constexpr size_t kMostSections = 100;
constexpr size_t kMostListedChanges = 60;

/// The comparison pairs items whatever the case of their names, as D3D12 does with semantics.
template <class Named>
const Named* findNamed(const std::vector<Named>& all, std::string_view name) {
    const auto found = std::ranges::find_if(all, [&](const Named& one) { return equalsIgnoringCase(one.name, name); });
    return found == all.end() ? nullptr : &*found;
}

/// "slot 3, in zw".
std::string withColumns(const diff::Item& item) {
    return text("{}, in {}", item.description, std::string_view("xyzw").substr(item.area.start % 4, item.area.length));
}

Subject subjectOf(const diff::Section& section, const std::string& name) {
    if (section.topic == diff::Topic::Signatures || section.topic == diff::Topic::Urb)
        return Subject::semantic(name);
    return section.topic == diff::Topic::Resources ? Subject::resource(name) : Subject::other(section.title + name);
}

Explanation explain(const diff::Section& section, const diff::Change& change) {
    Explanation explanation{.title = change.name, .facts = {{"in", section.title}}};
    if (change.status == Status::Same)
        explanation.facts.push_back({"unchanged", change.after});
    else
        explanation.facts.insert(explanation.facts.end(), {{"before", change.before.empty() ? "absent" : change.before},
                                                           {"after", change.after.empty() ? "absent" : change.after}});
    return explanation;
}

uint64_t rowsOf(const diff::Section& section) {
    uint64_t rows = 0;
    for (const diff::Item& item : section.items)
        if (item.area.length > 0)
            rows = std::max(rows, (item.area.start + item.area.length - 1) / section.columns + item.area.rows);
    return rows;
}

/// One side of one section, from the origin.
class Side {
public:
    Side(const diff::SectionDiff& pair, bool isAfter, float width)
        : pair_(pair), section_(isAfter ? pair.after : pair.before), isAfter_(isAfter), width_(width) {}

    Picture layOut() {
        const uint64_t rows = section_.columns == 0 ? 0 : std::max(rowsOf(pair_.before), rowsOf(pair_.after));
        const bool hasGrid = rows > 0 && rows <= kMostGridRows;
        float top = hasGrid ? addGrid(rows) + 6 : 0;
        size_t listedCount = 0;
        for (const diff::Change& change : pair_.changes) {
            if (hasGrid && showsInGrid(change.name))
                continue;
            if (++listedCount > kMostListedChanges) {
                picture_.add(
                    Label{{0, top, width_, kRowHeight}, "… `dxlens diff` lists the rest", Font::Small, Role::DimText});
                break;
            }
            addListed(change, top);
            top += kRowHeight + 2;
        }
        return std::move(picture_);
    }

private:
    /// Whether the item has moved, grown, come or gone. A new type or mode alone leaves both grids alike.
    bool showsInGrid(const std::string& name) const {
        const auto cellsIn = [&](const diff::Section& section) {
            const diff::Item* item = findNamed(section.items, name);
            const diff::Area area = item ? item->area : diff::Area{};
            return std::tuple(area.start, area.length, area.rows);
        };
        return cellsIn(pair_.before) != cellsIn(pair_.after);
    }

    /// The comparison goes by descriptions, and that of a URB attribute names only its slot.
    diff::Change changeOf(const diff::Item& item) const {
        if (const diff::Change* change = findNamed(pair_.changes, item.name))
            return *change;
        const diff::Item* before = findNamed(pair_.before.items, item.name);
        const diff::Item* after = findNamed(pair_.after.items, item.name);
        if (section_.topic == diff::Topic::Urb && before && after && showsInGrid(item.name))
            return {Status::Changed, item.name, withColumns(*before), withColumns(*after)};
        return {Status::Same, item.name, {}, item.description};
    }

    void addRegion(Rect rect, const diff::Change& change) {
        const std::string name = text("{}/{}", section_.title, change.name);
        picture_.add(Region{.name = picture_.findRegion(name) ? name + " in words" : name,
                            .rect = rect,
                            .subject = subjectOf(section_, change.name),
                            .explain = [&section = section_, change] { return explain(section, change); }});
    }

    void addListed(const diff::Change& change, float top) {
        const Rect rect{0, top, width_, kRowHeight};
        const std::string& description = isAfter_ ? change.after : change.before;
        if (description.empty()) {
            picture_.add(Box{.rect = rect, .border = Role::Border, .radius = 4, .isDashed = true});
            return;
        }
        const float nameWidth = std::min(textWidth(change.name, Font::Bold) + 10, width_ / 2);
        picture_.add(Box{
            .rect = rect, .fill = faint(colorOf(change.status)), .border = soft(colorOf(change.status)), .radius = 4});
        picture_.add(Label{{8, top, nameWidth, kRowHeight}, change.name, Font::Bold});
        picture_.add(Label{{8 + nameWidth, top, width_ - nameWidth - 14, kRowHeight}, description, Font::Small});
        addRegion(rect, change);
    }

    Rect cells(uint64_t start, uint64_t length, uint64_t rows) const {
        const float cellWidth = (width_ - kNumberWidth) / static_cast<float>(section_.columns);
        const uint64_t row = start / section_.columns;
        return Rect{kNumberWidth + cellWidth * static_cast<float>(start % section_.columns),
                    kRowHeight * static_cast<float>(row), cellWidth * static_cast<float>(length),
                    kRowHeight * static_cast<float>(rows)}
            .inset(1);
    }

    /// Gives its height. Both sides get the same number of rows, so that the rows which one saves stay in sight.
    float addGrid(uint64_t rows) {
        const uint64_t usedRows = rowsOf(section_);
        for (uint64_t row = 0; row < rows; ++row) {
            const Rect rect = cells(row * section_.columns, section_.columns, 1);
            picture_.add(row < usedRows ? Box{.rect = rect, .fill = Role::Cell, .radius = 3}
                                        : Box{.rect = rect, .border = Role::Border, .radius = 3, .isDashed = true});
            picture_.add(Label{{0, rect.y, kNumberWidth - 6, rect.height},
                               std::to_string(row * section_.rowStep),
                               Font::SmallMono,
                               Role::DimText,
                               Align::Right});
        }
        for (const diff::Item& item : section_.items)
            if (item.area.length > 0)
                addItem(item);
        return kRowHeight * static_cast<float>(rows);
    }

    void addItem(const diff::Item& item) {
        const diff::Change change = changeOf(item);
        const bool differs = change.status != Status::Same;
        const Color hue = hueOf(item.name);
        const uint64_t end = item.area.start + item.area.length;
        for (uint64_t start = item.area.start; start < end;) {
            // A partial row, or a run of whole ones.
            const uint64_t length = std::min(end - start, section_.columns - start % section_.columns);
            const uint64_t wholeRows = length == section_.columns ? (end - start) / length : 1;
            const Rect rect = cells(start, length, wholeRows + item.area.rows - 1);
            if (rect.height > kRowHeight)  // or the gaps between the rows would show through its name
                picture_.add(Box{.rect = rect, .fill = Role::Cell, .radius = 4});
            picture_.add(Box{.rect = rect,
                             .fill = differs ? soft(hue) : faint(hue),
                             .border = differs ? colorOf(change.status) : soft(hue),
                             .radius = 4,
                             .borderWidth = differs ? 1.5F : 1});
            picture_.add(Label{rect.inset(3, 0), item.name, smallFontFor(item.name, rect.width - 6),
                               differs ? Role::Text : Role::DimText, Align::Center, withoutSvPrefix(item.name)});
            if (start == item.area.start)
                addRegion(rect, change);
            start += length * wholeRows;
        }
    }

    const diff::SectionDiff& pair_;
    const diff::Section& section_;
    bool isAfter_;
    float width_;
    Picture picture_;
};

class PairLayout {
public:
    explicit PairLayout(float width) : half_((width - kGap) / 2) {}

    float half() const { return half_; }

    void add(const std::string& title, const Picture& before, const Picture& after) {
        const float left = std::max(half_, before.size().width) + kGap;
        picture_.add(Label{{0, top_, half_, kTitleHeight}, title + ", before", Font::Bold});
        picture_.add(Label{{left, top_, half_, kTitleHeight}, title + ", after", Font::Bold});
        picture_.add(before, {0, top_ + kTitleHeight}, "before/");
        picture_.add(after, {left, top_ + kTitleHeight}, "after/");
        top_ += kTitleHeight + std::max(before.size().height, after.size().height) + 12;
    }

    Picture finish(size_t sectionsLeftOut) {
        if (sectionsLeftOut > 0)
            picture_.addParagraph({0, top_}, 2 * half_, text("`dxlens diff` lists {} more.", sectionsLeftOut));
        return std::move(picture_);
    }

private:
    float half_;
    float top_ = 0;
    Picture picture_;
};

void addMatrices(PairLayout& layout, const Model& model, float height) {
    const auto& [before, after] = *model.viewIdStates;
    const auto placeOf = [](const dxil::SignatureElement& element) {
        return std::tuple(element.semantic, element.startRow, element.startCol, element.rows, element.cols);
    };
    const bool hasSameGrids = std::ranges::all_of(dxil::kSignatureKinds, [&](dxil::SignatureKind kind) {
        return std::ranges::equal(model.before->entry().signature(kind), model.after->entry().signature(kind), {},
                                  placeOf, placeOf);
    });
    const Size room{layout.half(), height - kTitleHeight};
    const MatrixOptions options{.baseline = hasSameGrids && before.stage == after.stage ? &before : nullptr};
    layout.add("Dependencies", matrixPicture(model.before->entry(), before, {}, room),
               matrixPicture(model.after->entry(), after, options, room));
}

}  // namespace

Picture layOutPairs(const Model& model, Size room) {
    std::vector<const diff::SectionDiff*> sections;
    for (const diff::SectionDiff& section : model.diff.sections)
        if (section.after.topic != diff::Topic::ViewId || !model.viewIdStates)
            sections.push_back(&section);
    // Pictures first, then lists.
    const auto lists =
        std::ranges::stable_partition(sections, [](const auto* section) { return section->after.columns > 0; });
    const auto gridCount = static_cast<size_t>(lists.begin() - sections.begin());
    const bool startsWithSignatures = gridCount > 0 && sections.front()->after.topic == diff::Topic::Signatures;

    PairLayout layout(room.width);
    const size_t shown = std::min(sections.size(), kMostSections);
    for (size_t index = 0; index <= shown; ++index) {
        if (model.viewIdStates && index == (startsWithSignatures ? std::min(gridCount, shown) : 0))
            addMatrices(layout, model, room.height);
        if (index < shown)
            layout.add(sections[index]->after.title, Side(*sections[index], false, layout.half()).layOut(),
                       Side(*sections[index], true, layout.half()).layOut());
    }
    return layout.finish(sections.size() - shown);
}

}  // namespace dxlens::ui::comparison
