#include "ui/views/viewid/matrix.h"

#include "core/viewid/names.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using dxil::SignatureElement;
using viewid::Cell;
using viewid::Source;
using viewid::State;

constexpr std::string_view kCellSubject = "viewid-cell";
constexpr float kBandGap = 3;
constexpr float kSectionGap = 14;
constexpr float kLetterSpace = 23;
constexpr float kTitleHeight = 20;
constexpr float kTitleWidth = 100;
constexpr float kFlatHeaderHeight = 24;
constexpr float kLongestName = 150;
constexpr float kTallestHeader = 96;
constexpr float kDenseCell = 16;
constexpr Size kSmallestCell = {11, 11};
constexpr Size kLargestCell = {96, 44};

/// The scalars of one semantic along an axis, or the row of SV_ViewID.
struct Band {
    const SignatureElement* element = nullptr;
    uint32_t section = 0;  ///< an output set, or a Source::Kind
    std::vector<uint32_t> scalars = {0};
    float start = 0;
    float step = 0;

    std::string name() const { return element ? element->displayName() : "SV_ViewID"; }
    Color color() const { return element ? hueOf(name()) : Color(Role::Accent); }
    float length() const { return step * static_cast<float>(scalars.size()); }
    float at(size_t index) const { return start + step * static_cast<float>(index); }
};

using Axis = std::vector<Band>;

void addBands(Axis& axis, const dxil::Signature& signature, uint32_t stream, uint32_t section) {
    const size_t first = axis.size();
    for (const SignatureElement& element : signature) {
        if (!element.isAllocated() || element.stream != stream)
            continue;
        Band& band = axis.emplace_back(Band{&element, section, {}});
        for (uint32_t row = 0; row < element.rows; ++row)
            for (uint32_t col = 0; col < element.cols; ++col)
                band.scalars.push_back(element.scalar(row, col));
    }
    std::ranges::stable_sort(std::span(axis).subspan(first), {}, [](const Band& band) { return band.scalars.front(); });
}

float gapBefore(const Axis& axis, size_t index) {
    return index == 0 ? 0 : axis[index - 1].section == axis[index].section ? kBandGap : kSectionGap;
}

/// Spreads the bands from `start` to `end`, or beyond if they must. A band of one scalar still has room for its name.
void spread(Axis& axis, float start, float end, float smallest, float largest) {
    float room = end - start;
    size_t count = 0;
    for (size_t index = 0; index < axis.size(); ++index) {
        room -= gapBefore(axis, index) + (axis[index].scalars.size() == 1 ? kBandGap : 0);
        count += axis[index].scalars.size();
    }
    const float step = std::clamp(room / static_cast<float>(std::max<size_t>(count, 1)), smallest, largest);
    for (size_t index = 0; index < axis.size(); ++index) {
        axis[index].start = start + gapBefore(axis, index);
        axis[index].step = axis[index].scalars.size() == 1 ? step + kBandGap : step;
        start = axis[index].start + axis[index].length();
    }
}

float nameLength(const Band& band) {
    return std::min(textWidth(band.name(), Font::Small) + 14, kLongestName);
}

bool needsUprightName(const Band& column) {
    return textWidth(column.name(), Font::Small) + 4 > column.length();
}

class MatrixLayout {
public:
    MatrixLayout(const dxil::EntryPoint& entry, const State& state, const MatrixOptions& options)
        : entry_(entry), state_(state), options_(options), rows_(1) {
        addBands(rows_, entry.inputs(), 0, static_cast<uint32_t>(Source::Kind::Input));
        if (state.stage == dxil::Stage::Domain)
            addBands(rows_, entry.patchConstants(), 0, static_cast<uint32_t>(Source::Kind::PatchConstant));
        for (uint32_t set = 0; set < state.outputs.size(); ++set)
            addBands(columns_, entry.signature(state.outputs[set].signature), state.outputs[set].stream, set);
    }

    Picture draw(Size room) && {
        for (const Band& row : rows_)
            labelWidth_ = std::max(labelWidth_, nameLength(row));
        spread(columns_, labelWidth_ + kLetterSpace, room.width, kSmallestCell.width, kLargestCell.width);
        for (const Band& column : columns_)
            if (needsUprightName(column))
                headerHeight_ = std::clamp(nameLength(column), headerHeight_, kTallestHeader);
        spread(rows_, kTitleHeight + headerHeight_ + kLetterSpace, room.height, kSmallestCell.height,
               kLargestCell.height);

        drawTitles();
        for (const Band& column : columns_)
            drawColumnHeader(column);
        for (const Band& row : rows_) {
            drawRowHeader(row);
            for (const Band& column : columns_)
                drawBlock(row, column);
        }
        return std::move(picture_);
    }

private:
    void drawTitles() {
        for (auto first = columns_.begin(); first != columns_.end();) {
            const auto next =
                std::find_if(first, columns_.end(), [&](const Band& band) { return band.section != first->section; });
            const float width =
                next == columns_.end() ? kTitleWidth : std::min(next->start - first->start, kTitleWidth);
            picture_.add(Label{{first->start, 0, width, kTitleHeight - 2},
                               viewid::titleOf(state_, state_.outputs[first->section]),
                               Font::Small,
                               Role::DimText});
            first = next;
        }
        for (size_t index = 1; index < rows_.size(); ++index)
            if (rows_[index].section != rows_[index - 1].section)
                picture_.add(Label{{0, rows_[index].start - kSectionGap, labelWidth_ + kLetterSpace, kSectionGap},
                                   sourceOf(rows_[index], 0).kind == Source::Kind::Input ? "Inputs" : "Patch constants",
                                   Font::Tiny,
                                   Role::DimText});
    }

    static Source sourceOf(const Band& row, size_t index) {
        return {static_cast<Source::Kind>(row.section), row.scalars[index]};
    }

    void drawHeader(const Band& band, Rect rect, bool isVertical, std::string_view side, Explainer explain) {
        picture_.add(Box{.rect = rect, .fill = band.color().soft(), .border = band.color(), .radius = 3});
        picture_.add(Label{.rect = rect,
                           .text = band.name(),
                           .font = Font::Small,
                           .align = Align::Center,
                           .shortText = withoutSvPrefix(band.name()),
                           .isVertical = isVertical});
        picture_.add(
            Region{text("{}/{}", side, band.name()), rect, Subject::semantic(band.name()), std::move(explain)});
    }

    void drawLetter(const Band& band, size_t index, Rect rect) {
        if (!band.element)
            return;
        const SignatureElement& element = *band.element;
        const size_t column = index % element.cols;
        const std::string letter = element.cols > 1 ? std::string(1, "xyzw"[column]) : "";
        // Each row of an array starts with its semantic index.
        const bool isNumbered = element.rows > 1 && column == 0;
        const std::string name =
            isNumbered ? text("{}{}{}", element.indices[index / element.cols], letter.empty() ? "" : ".", letter)
                       : letter;
        const Font font = band.step < kDenseCell ? Font::Tiny : smallFontFor(name, rect.width);
        picture_.add(Label{rect, name, font, Role::DimText, Align::Center, letter});
    }

    void drawColumnHeader(const Band& band) {
        drawHeader(band, {band.start, kTitleHeight, band.length(), headerHeight_}, needsUprightName(band), "output",
                   [&entry = entry_, &set = state_.outputs[band.section], band] {
                       Explanation explanation{.title = text("What {} depends on", band.name())};
                       for (const uint32_t scalar : band.scalars)
                           explanation.facts.push_back(
                               {viewid::outputName(entry, set, scalar),
                                viewid::joinedOrNothing(viewid::sourceNames(entry, set.scalars[scalar]))});
                       return explanation;
                   });
        for (size_t index = 0; index < band.scalars.size(); ++index)
            drawLetter(band, index, {band.at(index), kTitleHeight + headerHeight_, band.step, kLetterSpace});
    }

    void drawRowHeader(const Band& band) {
        drawHeader(band, {0, band.start, labelWidth_, band.length()}, false, "source",
                   [&entry = entry_, &state = state_, band] {
                       Explanation explanation{.title = text("What depends on {}", band.name())};
                       for (size_t index = 0; index < band.scalars.size(); ++index)
                           explanation.facts.push_back(
                               {viewid::sourceName(entry, sourceOf(band, index)),
                                viewid::joinedOrNothing(viewid::dependentNames(entry, state, sourceOf(band, index)))});
                       return explanation;
                   });
        for (size_t index = 0; index < band.scalars.size(); ++index)
            drawLetter(band, index, {labelWidth_, band.at(index), kLetterSpace, band.step});
    }

    void drawBlock(const Band& row, const Band& column) {
        const viewid::OutputSet& set = state_.outputs[column.section];
        std::vector<std::string> outputNames;
        for (const uint32_t scalar : column.scalars)
            outputNames.push_back(viewid::outputName(entry_, set, scalar));
        for (size_t down = 0; down < row.scalars.size(); ++down) {
            const std::string sourceName = viewid::sourceName(entry_, sourceOf(row, down));
            for (size_t across = 0; across < column.scalars.size(); ++across)
                drawCell({column.section, column.scalars[across], sourceOf(row, down)}, sourceName, outputNames[across],
                         {column.at(across), row.at(down), column.step, row.step}, row.color());
        }
    }

    bool isInherited(const Cell& cell) const {
        return cell.source.kind == Source::Kind::ViewId && cell.set < options_.effectiveMasks.size() &&
               options_.effectiveMasks[cell.set][cell.output];
    }

    void drawCell(const Cell& cell, const std::string& source, const std::string& output, Rect rect, Color color) {
        const bool isSet = state_.has(cell);
        const bool differs = options_.baseline && options_.baseline->has(cell) != isSet;
        const bool isDense = std::min(rect.width, rect.height) < kDenseCell;
        // Thousands of dense cells can be in sight, and round corners take many times the triangles.
        Box box{.rect = rect.inset(isDense ? 0.5F : 1), .fill = Role::Cell, .radius = isDense ? 0.0F : 2.0F};
        std::string note;
        if (differs && isSet) {
            box.fill = options_.added.soft();
            box.border = options_.added;
            note = options_.addedMeaning;
        } else if (differs) {
            box.border = options_.removed;
            box.isDashed = true;
            note = options_.removedMeaning;
        } else if (isSet) {
            box.fill = color.faded(0.85F);
        } else if (isInherited(cell)) {
            box.fill = color.soft();
            note = "It still differs between views, because it depends on an input that does.";
        }
        picture_.add(box);
        if (differs)
            picture_.add(Label{rect, isSet ? "+" : "−", isDense ? Font::Tiny : Font::Body,
                               isSet ? Role::Text : options_.removed, Align::Center});

        const std::string prefix = cell.set == 0 ? "" : text("{}:", cell.set);
        picture_.add(Region{text("cell/{}/{}{}", source, prefix, output), rect, subjectOf(cell), [=] {
                                Explanation explanation{
                                    .title = text("{} {} on {}", output, isSet ? "depends" : "does not depend", source),
                                    .facts = {{"Output scalar", std::to_string(cell.output)}}};
                                if (cell.source.kind != Source::Kind::ViewId)
                                    explanation.facts.push_back({"Source scalar", std::to_string(cell.source.scalar)});
                                if (!note.empty())
                                    explanation.reasons.push_back(note);
                                return explanation;
                            }});
    }

    const dxil::EntryPoint& entry_;
    const State& state_;
    const MatrixOptions& options_;
    Axis rows_;
    Axis columns_;
    float labelWidth_ = 0;
    float headerHeight_ = kFlatHeaderHeight;
    Picture picture_;
};

}  // namespace

Picture matrixPicture(const dxil::EntryPoint& entry, const State& state, const MatrixOptions& options, Size room) {
    return MatrixLayout(entry, state, options).draw(room);
}

// One byte for each of the four numbers.
Subject subjectOf(const Cell& cell) {
    return Subject::other(kCellSubject, cell.set << 24 | cell.output << 16 |
                                            static_cast<uint32_t>(cell.source.kind) << 8 | cell.source.scalar);
}

std::optional<Cell> cellOf(const Subject& subject) {
    if (!subject.isOther(kCellSubject))
        return std::nullopt;
    const auto byte = [&](unsigned position) { return static_cast<uint8_t>(subject.index >> 8 * position); };
    return Cell{byte(3), byte(2), {static_cast<Source::Kind>(byte(1)), byte(0)}};
}

}  // namespace dxlens::ui
