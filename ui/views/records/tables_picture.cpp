#include "core/raytracing/explain_records.h"
#include "ui/views/records/pictures.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using raytracing::RayIndices;
using raytracing::SelectedRecord;
using raytracing::ShaderTable;
using raytracing::TableKind;

constexpr float kRowHeight = 30;
constexpr float kTallestTableRow = 46;
constexpr float kRowGap = 5;
constexpr float kCaptionWidth = 118;
constexpr float kVerdictWidth = 150;
constexpr float kNarrowestRecord = 64;
constexpr float kEllipsisWidth = 44;
constexpr float kMostTableByteWidth = 3;

/// One table's line. A long one shows only the records around the selected one.
class TableLine {
public:
    TableLine(Picture& picture, const RecordsModel& model, const ShaderTable& table, const RayIndices& ray, Rect rect)
        : picture_(picture), model_(model), table_(table), ray_(ray), selected_(raytracing::selectRecord(table, ray)),
          name_(text("{} table", nameOf(table.kind))), rect_(rect) {}

    void draw(float byteWidth, uint64_t gapAfter) {
        addCaption();
        addVerdict();
        const size_t count = table_.entries.size();
        const float room = std::max(rect_.width - kCaptionWidth - kVerdictWidth, kNarrowestRecord);
        const float recordWidth =
            std::clamp(byteWidth * static_cast<float>(table_.size) / static_cast<float>(count), kNarrowestRecord, room);
        size_t shown = count;
        if (recordWidth * count > room + 1)
            shown = static_cast<size_t>(std::max(1.0F, (room - 2 * kEllipsisWidth) / recordWidth));
        const size_t focus = selected_.entry.value_or(count - 1);
        const size_t first = std::min(focus - std::min(focus, shown / 2), count - shown);

        Rect cursor{rect_.x + kCaptionWidth, rect_.y, 0, rect_.height};
        const auto advance = [&](float width) { return cursor = {cursor.right(), cursor.y, width, cursor.height}; };
        if (first > 0)
            addEllipsis(advance(kEllipsisWidth), first);
        for (size_t entry = first; entry < first + shown; ++entry)
            addEntry(advance(recordWidth), entry);
        if (first + shown < count)
            addEllipsis(advance(kEllipsisWidth), count - first - shown);
        else if (const float left = rect_.x + kCaptionWidth + room - cursor.right(); gapAfter != 0 && left > 4)
            addGap(advance(std::min(byteWidth * static_cast<float>(gapAfter), left)), gapAfter);
    }

private:
    void addCaption() {
        const Rect upper{rect_.x + 4, rect_.y, kCaptionWidth - 10, rect_.height / 2};
        picture_.add(Label{upper, text("{} at {}", nameOf(table_.kind), table_.start), Font::Small});
        picture_.add(Label{upper.moved({0, upper.height}), text("{} × stride {}", table_.entries.size(), table_.stride),
                           Font::Small, Role::DimText});
        picture_.add(
            Region{name_,
                   {rect_.x, rect_.y, kCaptionWidth - 6, rect_.height},
                   tableSubject(table_.kind),
                   [&model = model_, kind = table_.kind] { return explainTable(model.state, model.tables, kind); }});
    }

    void addVerdict() {
        if (table_.kind == TableKind::RayGeneration)
            return;
        const Rect rect{rect_.right() - kVerdictWidth + 10, rect_.y, kVerdictWidth - 10, rect_.height};
        const Rect upper{rect.x, rect.y, rect.width, rect.height / 2};
        const std::string runs(selected_.entry
                                   ? entryName(model_.state, model_.tables, table_.entries[*selected_.entry])
                                   : "outside the table");
        picture_.add(Label{upper, "▶ " + runs, Font::Small, selected_.entry ? Role::Accent : Role::Error});
        picture_.add(Label{upper.moved({0, upper.height}), "index " + selected_.formula, Font::Small, Role::DimText,
                           Align::Left, text("index {}", selected_.index)});
        picture_.add(Region{name_ + "/selected", rect, {}, [&model = model_, kind = table_.kind, ray = ray_] {
                                return explainSelection(model.state, model.tables, kind, ray);
                            }});
    }

    void addEllipsis(Rect rect, size_t hidden) {
        picture_.add(Label{rect, text("+{}", hidden), Font::Small, Role::DimText, Align::Center});
    }

    void addGap(Rect rect, uint64_t bytes) {
        picture_.addPadding(rect.inset(1, 0), std::to_string(bytes));
        picture_.add(Region{name_ + "/gap", rect, {}, [bytes] {
                                return Explanation{"Gap between tables",
                                                   {{"Size", counted(bytes, "byte")}},
                                                   {"The next table must start on a multiple of 64."}};
                            }});
    }

    void addEntry(Rect rect, size_t entry) {
        const std::optional<size_t> record = table_.entries[entry];
        const std::string name(entryName(model_.state, model_.tables, record));
        const uint64_t used = record ? model_.tables.records[*record].layout.size : model_.tables.identifierBytes;
        const Rect outline = rect.inset(1, 0);
        Rect filled = outline;
        filled.width *=
            static_cast<float>(used) / static_cast<float>(std::max<uint64_t>(table_.size / table_.entries.size(), 1));
        const Color color = record ? hueOf(name) : Color(Role::Neutral);
        if (filled.width < outline.width)
            picture_.addPadding({filled.right(), outline.y, outline.width - filled.width, outline.height});
        picture_.add(Box{filled, color.soft()});
        const bool isSelected = selected_.entry == entry && table_.kind != TableKind::RayGeneration;
        picture_.add(Box{
            .rect = outline, .border = isSelected ? Color(Role::Accent) : color, .borderWidth = isSelected ? 2.5F : 1});
        const std::string caption = isSelected ? "▶ " + name : name;
        const Rect inner = outline.inset(5, 0);
        // Hatching would run through the letters.
        if (const float width = std::min(textWidth(caption, Font::Small), inner.width);
            inner.x + width > filled.right())
            picture_.add(
                Box{.rect = {inner.x - 2, inner.center().y - 8, width + 4, 16}, .fill = Role::Panel, .radius = 3});
        picture_.add(Label{inner, caption, Font::Small, Role::Text, Align::Left, name});
        picture_.add(Region{text("{}/{}", name_, entry), rect, record ? Subject::exported(name) : Subject(),
                            [&model = model_, kind = table_.kind, entry] {
                                return explainEntry(model.state, model.tables, kind, entry);
                            }});
    }

    Picture& picture_;
    const RecordsModel& model_;
    const ShaderTable& table_;
    RayIndices ray_;
    SelectedRecord selected_;
    std::string name_;
    Rect rect_;
};

std::vector<const ShaderTable*> tablesInUse(const RecordsModel& model) {
    std::vector<const ShaderTable*> tables;
    for (const ShaderTable& table : model.tables.tables)
        if (!table.entries.empty())
            tables.push_back(&table);
    return tables;
}

}  // namespace

Picture layOutShaderTables(const RecordsModel& model, const RayIndices& ray, Size room) {
    const std::vector<const ShaderTable*> tables = tablesInUse(model);
    const auto gapAfter = [&](size_t index) { return index + 1 < tables.size() ? tables[index + 1]->gapBefore : 0; };
    uint64_t longest = 1;
    for (size_t index = 0; index < tables.size(); ++index)
        longest = std::max(longest, tables[index]->size + gapAfter(index));
    const float byteWidth =
        std::min((room.width - kCaptionWidth - kVerdictWidth) / static_cast<float>(longest), kMostTableByteWidth);

    const float height = std::clamp(room.height / std::max<size_t>(tables.size(), 1) / (1 + kRowGap / kRowHeight),
                                    kRowHeight, kTallestTableRow);

    Picture picture;
    for (size_t index = 0; index < tables.size(); ++index)
        TableLine(picture, model, *tables[index], ray,
                  {0, index * height * (1 + kRowGap / kRowHeight), room.width, height})
            .draw(byteWidth, gapAfter(index));
    return picture;
}

float shaderTablesHeight(const RecordsModel& model) {
    constexpr float kLowestCanvas = 80;
    return std::max(static_cast<float>(tablesInUse(model).size()) * (kRowHeight + kRowGap), kLowestCanvas);
}

Subject tableSubject(TableKind kind) {
    return Subject::other("shader table", static_cast<uint64_t>(kind));
}

}  // namespace dxlens::ui
