#include "core/support/text.h"
#include "core/urb/explain.h"
#include "ui/views/urb/pictures.h"

#include <algorithm>
#include <bit>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <map>
#include <set>

namespace dxlens::ui::urb_view {
namespace {

using dxil::Stage;
using urb::CellRole;
using urb::EntryKind;
using urb::kSlotDwords;

constexpr float kWidestColumn = 440;
constexpr float kNarrowestColumn = 220;
constexpr float kNumberWidth = 24;
constexpr float kCaptionHeight = 17;
constexpr float kSlotHeight = 22;
constexpr float kLineStep = 13;
constexpr uint32_t kPointsUnfolded = 4;
constexpr size_t kMostNameLines = 4;

/// An entry as its writer leaves it, or as `reader` takes it.
struct Panel {
    const urb::Entry* entry = nullptr;
    const urb::ChainStage* reader = nullptr;
};

/// How a cell is drawn. Pulled wins over pushed, since it is the one that costs.
enum class Look : uint8_t { Written, Unread, Pushed, Pulled };

struct Caption {
    std::vector<std::string> lines;
    Font font = Font::Small;
};

/// Neighbouring cells of a slot that hold the same thing and look alike, which are drawn as one block.
struct Run {
    std::span<const urb::Cell> cells;
    uint32_t first = 0;
    Look look = Look::Written;
    Caption caption;
};

/// The longest spelling that fits in the largest font. Where none does, the name takes several lines.
Caption captionOfValue(std::span<const urb::Cell> cells, float width) {
    const std::string& name = cells.front().name;
    const std::string stem = withoutSvPrefix(name);
    std::string components = ".";
    for (const urb::Cell& cell : cells)
        components += cell.note;
    for (const Font font : {Font::Small, Font::Tiny})
        for (const std::string& spelling : {name + components, stem + components, stem})
            if (textWidth(spelling, font) <= width)
                return {{spelling}, font};
    return {brokenName(stem, width, Font::Tiny, kMostNameLines), Font::Tiny};
}

Caption captionOfCells(std::span<const urb::Cell> cells, float width) {
    const urb::Cell& cell = cells.front();
    if (cell.role == CellRole::Factor)
        return {{cell.name, cell.note}, smallFontFor(cell.name, width)};
    return cell.role == CellRole::Value ? captionOfValue(cells, width) : Caption{};
}

std::string valueText(uint32_t bits, dxil::ComponentType type) {
    if (isFloat(type))
        return text("{:.4g}", std::bit_cast<float>(bits));
    const bool isSigned = type == dxil::ComponentType::I32 || type == dxil::ComponentType::I16;
    return isSigned ? std::to_string(static_cast<int32_t>(bits)) : std::to_string(bits);
}

/// What a student's figure would take of an entry. `slots` has those that are drawn.
std::optional<Rect> placeOfAmount(const std::map<uint64_t, Rect>& slots, uint64_t firstAttribute,
                                  std::string_view quantity, uint64_t amount) {
    if (quantity == "slot" && slots.contains(amount))
        return slots.at(amount);
    if (const auto last = slots.find((amount - 1) / urb::kSlotBytes); quantity == "used_bytes" && last != slots.end())
        return last->second.joined(slots.begin()->second);
    if (const auto first = slots.find(firstAttribute); quantity == "pushed_attributes" && first != slots.end())
        return Rect{first->second.x, first->second.y, first->second.width, kSlotHeight * static_cast<float>(amount)};
    return std::nullopt;
}

/// Draws a panel's slots from the top down.
class PanelPainter {
public:
    PanelPainter(const urb::Chain& chain, const Display& display, Panel panel, float width)
        : chain_(chain), display_(display), entry_(*panel.entry), reader_(panel.reader), width_(width),
          name_(reader_ ? text("{} reads", abbreviationOf(reader_->stage())) : nameOf(entry_.kind)),
          hasValues_(entry_.kind == EntryKind::Hull && display.values.size() >= entry_.slots.size() * kSlotDwords) {}

    Picture paint() && {
        addTitle();
        const std::set<uint32_t> shown = pointsShown();
        for (uint32_t index = 0; index < entry_.slots.size(); ++index) {
            const urb::Slot& slot = entry_.slots[index];
            if (reader_ && reader_->stage() == Stage::Hull && slot.region == urb::Region::VertexHeader)
                continue;
            if (slot.point && !shown.contains(*slot.point)) {
                if (startsRun(index) && shown.contains(*slot.point - 1))
                    addFold(index, *slot.point, *shown.upper_bound(*slot.point));
                continue;
            }
            if (startsRun(index))
                addCaption(captionOf(slot));
            addSlot(index);
        }
        if (const uint64_t rest = entry_.usedBytes / urb::kSlotBytes - entry_.slots.size(); rest > 0)
            addCaption(text("… and {} for later vertices", counted(rest, "slot")));
        return std::move(picture_);
    }

private:
    /// All the points if they are few. Else the first two and the last, and those that a few messages single out.
    std::set<uint32_t> pointsShown() const {
        const uint32_t last = entry_.slots.empty() ? 0 : entry_.slots.back().point.value_or(0);
        if (const auto all = llvm::seq(last + 1); display_.showsAllPoints || all.size() <= kPointsUnfolded)
            return {all.begin(), all.end()};
        std::set<uint32_t> shown;
        for (const urb::ChainStage& stage : chain_.stages)
            for (const urb::Message& message : stage.messages)
                if (message.target == urb::Target::ControlPoint && message.offset.isConstant() &&
                    static_cast<uint64_t>(message.offset.constant) < entry_.slots.size())
                    shown.insert(entry_.slots[message.offset.constant].point.value_or(0));
        if (shown.size() > kPointsUnfolded)
            shown.clear();
        shown.insert({0, 1, last});
        return shown;
    }

    /// Whether a slot gets a caption. Padding continues what it follows, and a point has only one.
    bool startsRun(uint32_t index) const {
        const urb::Slot& slot = entry_.slots[index];
        if (index == 0 || entry_.slots[index - 1].point != slot.point)
            return true;
        return entry_.slots[index - 1].region != slot.region && !slot.point && slot.region != urb::Region::Padding;
    }

    void addTitle() {
        const Rect rect{0, 0, width_, kTitleHeight};
        picture_.add(Label{rect, name_, Font::Bold});
        const std::string sizes = text("{} B, {} lost", entry_.allocatedBytes, entry_.lostBytes());
        picture_.add(Label{rect, reader_ ? text("of the {}", nameOf(entry_.kind)) : sizes, Font::Small, Role::DimText,
                           Align::Right});
        const Judge judge = [slots = slotRects_, firstAttribute = chain_.layout.vertex.headerSlots](
                                std::string_view quantity, uint64_t value) {
            return Objection{placeOfAmount(*slots, firstAttribute, quantity, value)};
        };
        picture_.add(Region{
            name_, rect, {}, [&chain = chain_, &entry = entry_] { return explainEntry(chain, entry); }, {}, {}, judge});
        y_ = kTitleHeight;
    }

    std::string captionOf(const urb::Slot& slot) const {
        if (!slot.point)
            return std::string(nameOf(slot.region));
        return text("{} {}", entry_.kind == EntryKind::Hull ? "control point" : "vertex", *slot.point);
    }

    void addCaption(std::string caption) {
        picture_.add(Label{
            {kNumberWidth, y_, width_ - kNumberWidth, kCaptionHeight}, std::move(caption), Font::Small, Role::DimText});
        y_ += kCaptionHeight;
    }

    /// One strip in place of the points before `endPoint`, which lights up for any message that reaches them.
    void addFold(uint32_t firstSlot, uint32_t firstPoint, uint32_t endPoint) {
        const Rect rect{kNumberWidth + 1, y_ + 4, width_ - kNumberWidth - 2, kSlotHeight - 4};
        const std::string points = endPoint - firstPoint == 1 ? text("point {}", firstPoint)
                                                              : text("points {} to {}", firstPoint, endPoint - 1);
        picture_.add(Box{.rect = rect, .border = Role::Border, .radius = 3, .isDashed = true});
        picture_.add(Label{rect, text("… {} …", points), Font::Small, Role::DimText, Align::Center});
        const uint32_t endSlot = firstSlot + (endPoint - firstPoint) * chain_.layout.hull.pointAttributes;
        const Explainer explain = [=] {
            return Explanation{text("Control {}", points),
                               {{"Slots", text("{} to {}", firstSlot, endSlot - 1)}},
                               {"They are laid out like the others. Switch on All points to see them."}};
        };
        picture_.add(Region{text("{}/{}", name_, points),
                            rect,
                            {},
                            explain,
                            messagesAt(firstSlot * kSlotDwords, endSlot * kSlotDwords)});
        y_ += kSlotHeight;
    }

    /// A reader's panel answers to that stage's reads, and an entry's own to all messages.
    std::vector<Subject> messagesAt(uint32_t firstDword, uint32_t endDword) const {
        std::vector<Subject> subjects;
        for (size_t stage = 0; stage < chain_.stages.size(); ++stage) {
            if (reader_ && reader_ != &chain_.stages[stage])
                continue;
            const std::vector<urb::Message>& messages = display_.messagesOf(chain_.stages[stage]);
            for (size_t position = 0; position < messages.size(); ++position) {
                const auto touches = [&](uint32_t dword) { return messages[position].touches(dword); };
                if (messages[position].entry == entry_.kind && llvm::any_of(llvm::seq(firstDword, endDword), touches))
                    subjects.push_back(messageSubject(stage, position, display_));
            }
        }
        return subjects;
    }

    Look lookOf(uint32_t dword) const {
        if (!reader_)
            return Look::Written;
        Look look = Look::Unread;
        for (const urb::Message& message : reader_->merged)
            if (message.entry == entry_.kind && message.touches(dword))
                look = std::max(look, message.kind == urb::MessageKind::Pushed ? Look::Pushed : Look::Pulled);
        return look;
    }

    Rect cellsRect(uint32_t first, uint32_t count) const {
        const float cellWidth = (width_ - kNumberWidth) / kSlotDwords;
        return {kNumberWidth + first * cellWidth, y_, count * cellWidth, kSlotHeight + (lines_ - 1) * kLineStep};
    }

    std::vector<Run> runsOf(uint32_t index) const {
        const auto& cells = entry_.slots[index].cells;
        std::vector<Run> runs;
        for (uint32_t first = 0, end = 1; first < kSlotDwords; first = end++) {
            const Look look = lookOf(index * kSlotDwords + first);
            while (end < kSlotDwords && cells[end].role == cells[first].role && cells[end].name == cells[first].name &&
                   lookOf(index * kSlotDwords + end) == look)
                ++end;
            const std::span<const urb::Cell> alike = std::span(cells).subspan(first, end - first);
            runs.push_back({alike, first, look, captionOfCells(alike, cellsRect(first, end - first).width - 6)});
        }
        return runs;
    }

    void addSlot(uint32_t index) {
        const urb::Slot& slot = entry_.slots[index];
        const std::vector<Run> runs = runsOf(index);
        captionLines_ = 1;
        for (const Run& run : runs)
            captionLines_ = std::max(captionLines_, run.caption.lines.size());
        lines_ = captionLines_ + (hasValues_ && slot.region != urb::Region::Padding ? 1 : 0);
        const float height = cellsRect(0, 1).height;
        (*slotRects_)[index] = cellsRect(0, kSlotDwords);
        picture_.add(Label{
            {0, y_, kNumberWidth - 4, height}, std::to_string(index), Font::SmallMono, Role::DimText, Align::Right});
        for (const Run& run : runs)
            addRun(run, slot.region);
        for (uint32_t component = 0; component < kSlotDwords; ++component)
            addDword(slot.cells[component], index * kSlotDwords + component);
        y_ += height;
    }

    Color colorOf(const urb::Cell& cell) const {
        if (!cell.element)
            return hueOf(cell.name.substr(0, cell.name.find('[')));
        return hueOf(chain_.stages[entry_.source].source.entry->signature(cell.signature)[*cell.element].displayName());
    }

    void addRun(const Run& run, urb::Region region) {
        const urb::Cell& cell = run.cells.front();
        const Rect rect = cellsRect(run.first, run.cells.size()).inset(1);
        if (cell.role == CellRole::Unused)
            return picture_.addPadding(rect, region == urb::Region::Padding ? "padding" : "");
        if (cell.role == CellRole::Reserved) {
            picture_.add(Box{.rect = rect, .fill = Role::Cell, .radius = 3});
            const std::string name = cell.name.empty() ? "reserved" : cell.name;
            return picture_.add(Label{rect, name, smallFontFor(name, rect.width - 4), Role::DimText, Align::Center});
        }
        const Color color = colorOf(cell);
        if (run.look == Look::Unread)
            picture_.add(Box{.rect = rect, .fill = color.faint(), .radius = 3});
        else
            picture_.add(readBox(rect, color, run.look != Look::Pulled));

        const auto& [lines, font] = run.caption;
        const Color ink = run.look == Look::Unread ? Role::FaintText : Role::Text;
        const float centring = static_cast<float>(captionLines_ - lines.size()) * kLineStep / 2;
        for (size_t line = 0; line < lines.size(); ++line)
            picture_.add(Label{lineOf(rect, line).moved({0, centring}), lines[line], font, ink, Align::Center});
    }

    /// One of the lines of text in a slot: those of the captions, then the value that the device wrote.
    Rect lineOf(const Rect& cells, size_t line) const {
        return {cells.x, y_ + static_cast<float>(line) * kLineStep, cells.width, kSlotHeight};
    }

    void addDword(const urb::Cell& cell, uint32_t dword) {
        const Rect rect = cellsRect(dword % kSlotDwords, 1);
        const bool hasValue = hasValues_ && cell.role >= CellRole::Value;
        const uint32_t bits = hasValue ? display_.values[legacyDwordOf(chain_.layout.hull, dword)] : 0;
        if (hasValue)
            picture_.add(Label{lineOf(rect, lines_ - 1), valueText(bits, cell.type), Font::SmallMono, Role::Text,
                               Align::Center});
        Region region{
            text("{}/{}", name_, dword), rect, dwordSubject(entry_.kind, dword), {}, messagesAt(dword, dword + 1)};
        if (Subject semantic = semanticAt(chain_, region.subject))
            region.litBy.push_back(std::move(semantic));
        region.explain = [&chain = chain_, &entry = entry_, dword, hasValue, bits, type = cell.type] {
            Explanation explanation = explainDword(chain, entry, dword);
            if (hasValue)
                explanation.facts.push_back({"The GPU wrote", text("{} (0x{:08X})", valueText(bits, type), bits)});
            return explanation;
        };
        picture_.add(std::move(region));
    }

    const urb::Chain& chain_;
    const Display& display_;
    const urb::Entry& entry_;
    const urb::ChainStage* reader_;
    float width_;
    std::string name_;
    bool hasValues_;
    Picture picture_;
    /// Shared with the judge of the title.
    std::shared_ptr<std::map<uint64_t, Rect>> slotRects_ = std::make_shared<std::map<uint64_t, Rect>>();
    float y_ = 0;
    size_t lines_ = 1;         ///< of the slot at `y_`
    size_t captionLines_ = 1;  ///< how many of them its longest caption takes
};

/// From left to right. The tall views of the hull entry stand side by side, and vertex entries share a column.
std::vector<std::vector<Panel>> columnsOf(const urb::Chain& chain) {
    const urb::ChainStage* geometry = chain.find(Stage::Geometry);
    std::map<int, std::vector<Panel>> columns;
    const auto add = [&](int column, EntryKind kind, const urb::ChainStage* reader = nullptr) {
        if (const urb::Entry* entry = chain.find(kind))
            columns[column].push_back({entry, reader});
    };
    add(0, EntryKind::Vertex);
    if (const urb::ChainStage* hull = chain.find(Stage::Hull))
        add(0, EntryKind::Vertex, hull);
    add(1, EntryKind::Hull);
    if (const urb::ChainStage* domain = chain.find(Stage::Domain))
        add(2, EntryKind::Hull, domain);
    add(2, EntryKind::Domain);
    if (geometry)
        add(3, chain.layout.isTessellated ? EntryKind::Domain : EntryKind::Vertex, geometry);
    add(chain.layout.isTessellated ? 3 : 4, EntryKind::Geometry);

    std::vector<std::vector<Panel>> result;
    for (auto& [position, panels] : columns)
        result.push_back(std::move(panels));
    return result;
}

}  // namespace

Box readBox(Rect rect, Color color, bool isPushed) {
    return {
        .rect = rect, .fill = isPushed ? color.soft() : Color(), .border = color, .radius = 3, .isDashed = !isPushed};
}

Picture layOutEntries(const urb::Chain& chain, const Display& display, Size room) {
    const std::vector<std::vector<Panel>> columns = columnsOf(chain);
    const float width =
        std::clamp((room.width + kGap) / std::max<size_t>(columns.size(), 1) - kGap, kNarrowestColumn, kWidestColumn);
    Picture picture;
    for (size_t column = 0; column < columns.size(); ++column) {
        float y = 0;
        for (const Panel& panel : columns[column]) {
            const Picture part = PanelPainter(chain, display, panel, width).paint();
            picture.add(part, {column * (width + kGap), y});
            y += part.size().height + kGap / 2;
        }
    }
    return picture;
}

}  // namespace dxlens::ui::urb_view
