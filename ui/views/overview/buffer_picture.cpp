#include "core/dxil/buffer_packing.h"
#include "core/inspect/constant_buffers.h"
#include "ui/views/overview/model.h"

#include <algorithm>
#include <map>

namespace dxlens::ui::overview {
namespace {

using dxil::BufferField;
using dxil::BufferMember;
using dxil::ConstantBuffer;
using dxil::kBufferRowBytes;
using inspect::MemoryLayout;

constexpr float kRow = 22;
constexpr float kOffsetColumn = 38;
constexpr float kBankColumn = 44;
/// Of a long array, or a long stretch of padding, only these first rows and the last one are drawn.
constexpr uint32_t kLeadingRows = 4;

Explanation explainField(const ConstantBuffer& buffer, const BufferField& field) {
    const BufferMember& variable = buffer.variables[field.variable];
    Explanation explanation = {
        field.name,
        {{"Variable", text("{} {}", variable.typeName(), variable.name)},
         {"Offset", text("{} (c{}.{})", field.offset, field.offset / kBufferRowBytes, "xyzw"[field.offset / 4 % 4])},
         {"Size", counted(field.sizeBytes, "byte")},
         {"Buffer", buffer.name}},
        {text("{} starts at {}. {}", variable.name, variable.offset, dxil::placementReason(buffer, field.variable))}};
    if (variable.unitCount > 1)
        explanation.reasons.push_back(text("Each of its {} {} takes {} bytes, except that the last is not padded.",
                                           variable.unitCount, variable.isStruct() ? "structs" : "vectors",
                                           variable.unitStride()));
    if (variable.isUsed == false)
        explanation.reasons.emplace_back("The shader never reads it.");
    return explanation;
}

bool hasBanks(const MemoryLayout* layout) {
    return layout && layout->kind == MemoryLayout::Kind::GroupMemory;
}

Explanation explainTightField(const MemoryLayout& layout, const BufferField& field) {
    const BufferMember& variable = layout.variables[field.variable];
    Explanation explanation = {field.name,
                               {{"Member", text("{} {}", variable.typeName(), variable.name)},
                                {"Offset", std::to_string(field.offset)},
                                {"Size", counted(field.sizeBytes, "byte")},
                                {"In", text("{} ({})", layout.name, nameOf(layout.kind))}},
                               remarksOn(layout, field.variable)};
    if (hasBanks(&layout))
        explanation.facts.push_back({"Bank", text("{} of {}", inspect::bankOf(field.offset), inspect::kBankCount)});
    return explanation;
}

Explanation explainPadding(const ConstantBuffer& buffer, uint32_t offset, uint32_t size) {
    Explanation explanation = {
        "Padding", {{"Offset", std::to_string(offset)}, {"Size", counted(size, "byte")}, {"Buffer", buffer.name}}};
    const auto next = std::ranges::upper_bound(buffer.fields, offset, {}, &BufferField::offset);
    if (buffer.variables.front().isTight)
        explanation.reasons = {
            "Each member is aligned to its widest scalar, and a struct's size to its widest member's."};
    else if (next == buffer.fields.end())
        explanation.reasons = {"The buffer ends here, and is read in whole rows."};
    else if (next != buffer.fields.begin() && next[-1].variable == next->variable)
        explanation.reasons = {
            text("{} starts a new row: so does every element of an array, every vector of a matrix, and a "
                 "member of a struct that would cross a row's end.",
                 next->name)};
    else
        explanation.reasons = {
            text("{} follows at {}. {}", next->name, next->offset, dxil::placementReason(buffer, next->variable))};
    return explanation;
}

/// ".color" for "lights[3].color".
std::string tailOf(const std::string& name) {
    const size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : name.substr(dot);
}

class BufferDrawer {
public:
    /// `layout` is the same as `buffer`, or null for a constant buffer.
    BufferDrawer(const ConstantBuffer& buffer, const MemoryLayout* layout, Picture& picture, float width)
        : buffer_(buffer), layout_(layout), picture_(picture), width_(width) {}

    void drawRows(float top, size_t lanes) {
        constexpr size_t kMostUnsplit = 9;
        const std::vector<Stretch> stretches = foldRows();
        const size_t perLane = stretches.size() <= kMostUnsplit ? kMostUnsplit : (stretches.size() + lanes - 1) / lanes;
        for (const auto [index, stretch] : llvm::enumerate(stretches)) {
            const size_t lane = index / perLane;
            const Point at = {width_ * lane, top + (kRow + 2) * (index % perLane)};
            if (stretch.count == 1)
                drawRow(stretch.first, at);
            else
                picture_.add(Label{{at.x + kOffsetColumn, at.y, width_ - kOffsetColumn, kRow},
                                   text("… {} …", counted(stretch.count, "more row")),
                                   Font::Small,
                                   Role::DimText,
                                   Align::Center});
        }
    }

private:
    /// Rows that take one line of the picture.
    struct Stretch {
        uint32_t first = 0;
        uint32_t count = 1;
    };

    std::vector<Stretch> foldRows() const {
        const BufferField& last = buffer_.fields.back();
        const uint32_t rowCount = (last.offset + last.sizeBytes + kBufferRowBytes - 1) / kBufferRowBytes;
        std::vector<Stretch> stretches;
        for (uint32_t start = 0, end = 0; start < rowCount; start = end) {
            while (end < rowCount && ownerOf(end) == ownerOf(start))
                ++end;
            for (uint32_t row = start; row < end; row += stretches.back().count)
                stretches.push_back({row, row == start + kLeadingRows ? std::max(end - 1 - row, 1U) : 1});
        }
        return stretches;
    }

    /// The variable that the row starts in.
    const BufferMember* ownerOf(uint32_t row) const {
        const auto after =
            std::ranges::upper_bound(buffer_.variables, row * kBufferRowBytes, {}, &BufferMember::offset);
        return after == buffer_.variables.begin() ? nullptr : &after[-1];
    }

    void drawRow(uint32_t row, Point at) {
        const uint32_t start = row * kBufferRowBytes;
        const float banks = hasBanks(layout_) ? kBankColumn : 0;
        const float unitsPerByte = (width_ - kOffsetColumn - banks + 2) / kBufferRowBytes;
        if (banks > 0)
            picture_.add(Label{{at.x + width_ - banks + 5, at.y, banks - 5, kRow},
                               text("{}–{}", inspect::bankOf(start), inspect::bankOf(start) + 3),
                               Font::Small,
                               Role::DimText});
        // Only a constant buffer is read in whole rows.
        const uint32_t rowEnd =
            layout_ ? std::min(start + kBufferRowBytes, buffer_.sizeBytes) : start + kBufferRowBytes;
        picture_.add(Label{{at.x, at.y, kOffsetColumn - 6, kRow},
                           std::to_string(start),
                           Font::SmallMono,
                           Role::DimText,
                           Align::Right});
        for (uint32_t offset = start; offset < rowEnd; offset += 4)
            picture_.add(Box{.rect = {at.x + kOffsetColumn + (offset - start) * unitsPerByte, at.y,
                                      std::min(rowEnd - offset, 4U) * unitsPerByte - 2, kRow},
                             .fill = Role::Cell,
                             .radius = 3});
        (*rows_)[row] = {at.x + kOffsetColumn, at.y, kBufferRowBytes * unitsPerByte, kRow};
        for (uint32_t offset = start, end = start; offset < rowEnd; offset = end) {
            const BufferField* field = buffer_.fieldAt(offset);
            while (end < rowEnd && buffer_.fieldAt(end) == field)
                ++end;
            const Rect rect = {at.x + kOffsetColumn + (offset - start) * unitsPerByte, at.y,
                               (end - offset) * unitsPerByte - 2, kRow};
            picture_.add(Box{.rect = rect, .fill = Role::Background});
            if (field)
                drawField(*field, rect);
            else
                drawPadding(offset, end - offset, rect);
        }
    }

    void drawField(const BufferField& field, Rect rect) {
        const BufferMember& variable = buffer_.variables[field.variable];
        const bool isUnused = variable.isUsed == false;
        const Color color = hueAt(field.variable);
        picture_.add(Box{.rect = rect,
                         .fill = isUnused ? color.faint() : color.soft(),
                         .border = isUnused ? color.soft() : color,
                         .radius = 3});
        const Font font = smallFontFor(field.name, rect.width - 6);
        picture_.add(Label{rect.inset(2, 0), field.name, font, isUnused ? Role::DimText : Role::Text, Align::Center,
                           tailOf(field.name)});
        const Judge judge = [&buffer = buffer_, &field, rect, rows = rows_](std::string_view quantity,
                                                                            uint64_t offset) {
            if (quantity != "offset")
                return Objection();
            Objection objection = {.rule = dxil::objectionToOffset(buffer, field, offset)};
            if (const auto row = rows->find(offset / kBufferRowBytes); row != rows->end())
                objection.place = {row->second.x + row->second.width * (offset % kBufferRowBytes) / kBufferRowBytes -
                                       rect.x,
                                   row->second.y - rect.y, rect.width, kRow};
            return objection;
        };
        addRegion(
            field.name, rect,
            [&buffer = buffer_, layout = layout_, &field] {
                return layout ? explainTightField(*layout, field) : explainField(buffer, field);
            },
            layout_ ? Judge() : judge);
    }

    void drawPadding(uint32_t offset, uint32_t size, Rect rect) {
        picture_.addPadding(rect);
        addRegion(text("padding at {}", offset), rect,
                  [&buffer = buffer_, offset, size] { return explainPadding(buffer, offset, size); });
    }

    void addRegion(const std::string& name, Rect rect, Explainer explain, Judge judge = {}) {
        picture_.add(Region{text("{}/{}", buffer_.name, name),
                            rect,
                            Subject::other(text("{}{}", kInBuffer, name), buffer_.resource),
                            std::move(explain),
                            {},
                            {},
                            std::move(judge)});
    }

    const ConstantBuffer& buffer_;
    const MemoryLayout* layout_;
    Picture& picture_;
    float width_;
    /// Where each row was drawn. The regions' judges share it.
    std::shared_ptr<std::map<uint64_t, Rect>> rows_ = std::make_shared<std::map<uint64_t, Rect>>();
};

Picture layOutRows(const ConstantBuffer& buffer, const MemoryLayout* layout, const std::string& note, Region heading,
                   float width, size_t lanes) {
    Picture picture;
    const Rect title = heading.rect = {kOffsetColumn, 0, width - kOffsetColumn, kRow};
    picture.add(Box{.rect = {title.x + 2, 6, 10, 10}, .fill = hueOf(buffer.name), .radius = 3});
    picture.add(
        Label{{title.x + 18, 0, title.width - 26 - textWidth(note, Font::Small), kRow}, buffer.name, Font::Bold});
    picture.add(Label{title, note, Font::Small, Role::DimText, Align::Right});
    picture.add(std::move(heading));
    if (buffer.fields.empty())
        picture.addParagraph({title.x, kRow + 2}, title.width,
                             "Its members are unknown: the file has no reflection data.", Font::Small);
    else
        BufferDrawer(buffer, layout, picture, width).drawRows(kRow + 4, lanes);
    return picture;
}

}  // namespace

Picture layOutBuffer(const ConstantBuffer& buffer, const dxil::Shader& shader, float width, size_t lanes) {
    const std::string note =
        text("{} · {}", shader.resources[buffer.resource].binding(), counted(buffer.sizeBytes, "byte"));
    const Region heading = {
        buffer.name, {}, Subject::resource(buffer.name), [&] { return explainResource(shader, buffer.resource); }};
    return layOutRows(buffer, nullptr, note, heading, width, lanes);
}

Picture layOutBuffer(const MemoryLayout& layout, const dxil::Shader& shader, float width, size_t lanes) {
    const bool isResource = layout.kind == MemoryLayout::Kind::Structured;
    const std::string note =
        isResource          ? text("{} · stride {}", shader.resources[layout.resource].binding(), layout.sizeBytes)
        : hasBanks(&layout) ? text("{} · banks", counted(layout.sizeBytes, "byte"))
                            : text("{} · {}", nameOf(layout.kind), counted(layout.sizeBytes, "byte"));
    const Region heading = {layout.name,
                            {},
                            isResource ? Subject::resource(layout.name)
                                       : Subject::other(std::string(kInBuffer), layout.resource),
                            [&] { return inspect::explainLayout(layout); }};
    Picture picture = layOutRows(layout, &layout, note, heading, width, lanes);
    const auto addNote = [&](const std::string& line, Role role) {
        picture.addParagraph({kOffsetColumn, picture.size().height + 3},
                             width * static_cast<float>(lanes) - kOffsetColumn, line, Font::Small, role);
    };
    for (const BufferMember& variable : layout.variables)
        if (!variable.access.empty())
            addNote(text("{} : {}", variable.name, variable.access), Role::DimText);
    for (const auto [variable, conflict] : llvm::zip(layout.variables, layout.bankConflicts))
        if (conflict > 1)
            addNote(text("{}: a {}-way bank conflict", variable.name, conflict), Role::Warning);
    return picture;
}

}  // namespace dxlens::ui::overview
