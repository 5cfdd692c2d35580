#include "core/signature/packer.h"
#include "core/signature/wording.h"
#include "core/support/files.h"
#include "ui/picture/flow.h"
#include "ui/views/pipeline/pictures.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/STLExtras.h>
#include <map>
#include <tuple>

namespace dxlens::ui {
namespace {

using dxil::SignatureElement;
using dxil::SignatureKind;
using dxil::Stage;

constexpr float kPadding = 6;
constexpr float kHeaderHeight = 46;
constexpr float kCaptionHeight = 20;
constexpr float kNumberWidth = 14;
constexpr float kLowestRow = 16;
constexpr float kTallestRow = 42;
constexpr float kChipHeight = 24;
constexpr float kNarrowestGrid = 76;
constexpr float kComfortableGrid = 150;
constexpr float kWidestGrid = 250;
constexpr float kNarrowestGap = 26;
constexpr float kWidestGap = 170;
constexpr float kLibraryWidth = 4 * kComfortableGrid;

enum Side : uint8_t { kIn, kOut };

struct GridSpec {
    SignatureKind kind;
    uint32_t stream = 0;
    uint32_t rows = 0;
};

struct Card {
    std::array<std::vector<GridSpec>, 2> sides;

    float sideCount() const { return static_cast<float>(std::max(!sides[kIn].empty() + !sides[kOut].empty(), 1)); }
};

/// Where an element was drawn, and where its wires leave or enter the card.
struct Port {
    Rect rect;
    float edge = 0;
};

bool isInput(Stage stage, SignatureKind kind) {
    return !signature::isOutput(signature::pointOf(stage, kind));
}

uint32_t freeColumnsAfter(const dxil::Signature& signature, const SignatureElement& element) {
    int32_t end = dxil::kSignatureColumns;
    for (const SignatureElement& other : signature)
        if (other.stream == element.stream && other.startCol > element.startCol &&
            other.startRow < element.startRow + static_cast<int32_t>(element.rows) &&
            element.startRow < other.startRow + static_cast<int32_t>(other.rows))
            end = std::min(end, other.startCol);
    return std::max(end - element.startCol - static_cast<int32_t>(element.cols), 0);
}

/// A name that is too long for its block shrinks, loses its "SV_", and then stands upright, or in the `spare` width to
/// the right of the block if that shows more of it. It never crosses the block's edge.
Label labelFor(const std::string& name, Rect block, float spare) {
    const Rect inner = block.inset(3, 0);
    Label label{.rect = inner,
                .text = name,
                .font = smallFontFor(name, inner.width),
                .align = Align::Center,
                .shortText = withoutSvPrefix(name)};
    if (textWidth(label.shortText, label.font) <= inner.width)
        return label;
    label.isVertical = block.height > std::max(block.width, spare);
    if (label.isVertical) {
        label.rect = block.inset(0, 3);
    } else if (spare > block.width) {
        label.rect = {block.right() + 3, block.y, spare - 4, block.height};
        label.align = Align::Left;
    } else if (elided(label.shortText, inner.width, label.font).empty()) {
        label.rect = block;
        label.shortText = brokenName(label.shortText, block.width - 3, label.font, 2).front();
    }
    return label;
}

Explanation explainElement(const dxil::Shader& shader, const SignatureElement& element) {
    return {element.displayName(),
            {{"Type", signature::typeName(element, shader.has(dxil::ShaderFlag::NativeLowPrecision))},
             {"Location", signature::registerName(element)}}};
}

Explanation explainExport(const dxil::EntryPoint& entry) {
    return {entry.name,
            {{"Stage", std::string(nameOf(entry.stage))},
             {"Payload", counted(entry.payloadBytes, "byte")},
             {"Attributes", counted(entry.attributeBytes, "byte")}}};
}

class StagesLayout {
public:
    explicit StagesLayout(const PipelineModel& model) : model_(model) {}

    Picture draw(Size room) && {
        // The ends of the pipeline have no wires, so they give way first.
        planCards(true);
        if (!model_.links.empty() && widthWith(kComfortableGrid, kWidestGap / 2) > room.width)
            planCards(false);
        chooseSizes(room);
        float left = 0;
        for (size_t index = 0; index < cards_.size(); ++index)
            left += drawCard(index, left, room.width) + gap_;
        for (const StageLink& link : model_.links)
            for (const signature::Wire& wire : link.link.wires)
                drawWire(link.stages, wire);
        return std::move(picture_);
    }

private:
    const dxil::Shader& shaderAt(size_t index) const { return *model_.shaders[index]; }

    void planCards(bool showsEnds) {
        cards_.assign(model_.shaders.size(), {});
        for (size_t index = 0; index < cards_.size(); ++index) {
            const dxil::Shader& shader = shaderAt(index);
            for (const SignatureKind kind : dxil::kSignatureKinds) {
                const Side side = isInput(shader.stage, kind) ? kIn : kOut;
                const bool isEnd = shader.stage == (side == kIn ? Stage::Vertex : Stage::Pixel);
                if (shader.isLibrary() || (isEnd && !showsEnds))
                    continue;
                for (uint32_t stream = 0; stream < dxil::kMaxStreams; ++stream)
                    if (const uint32_t rows = usedRows(shader.entry().signature(kind), stream))
                        cards_[index].sides[side].push_back({kind, stream, rows});
            }
        }
    }

    static float cardWidth(const Card& card, float gridWidth) {
        return card.sideCount() * (gridWidth + kNumberWidth + kPadding) + kPadding;
    }

    float widthWith(float gridWidth, float gap) const {
        float width = -gap;
        for (const Card& card : cards_)
            width += cardWidth(card, gridWidth) + gap;
        return width;
    }

    /// Grids and gaps grow together, from their narrowest to their widest.
    void chooseSizes(Size room) {
        const float least = widthWith(kNarrowestGrid, kNarrowestGap);
        const float share = std::clamp((room.width - least) / (widthWith(kWidestGrid, kWidestGap) - least), 0.0F, 1.0F);
        gridWidth_ = std::lerp(kNarrowestGrid, kWidestGrid, share);
        gap_ = std::lerp(kNarrowestGap, kWidestGap, share);

        rowHeight_ = kTallestRow;
        for (const Card& card : cards_) {
            for (const std::vector<GridSpec>& side : card.sides) {
                float rows = 0;
                for (const GridSpec& grid : side)
                    rows += static_cast<float>(grid.rows);
                const float left =
                    room.height - kHeaderHeight - kPadding - kCaptionHeight * static_cast<float>(side.size());
                rowHeight_ = std::clamp(left / std::max(rows, 1.0F), kLowestRow, rowHeight_);
            }
        }
    }

    /// Gives the card's width.
    float drawCard(size_t index, float left, float roomWidth) {
        const dxil::Shader& shader = shaderAt(index);
        const float libraryWidth = cards_.size() == 1 ? roomWidth : kLibraryWidth;
        const float width = shader.isLibrary() ? libraryWidth : cardWidth(cards_[index], gridWidth_);
        Picture contents;
        float bottom = shader.isLibrary() ? drawExports(contents, index, left, width) : kHeaderHeight;
        for (const Side side : {kIn, kOut}) {
            Point at = {side == kIn ? left + kPadding : left + width - kPadding - gridWidth_ - kNumberWidth,
                        kHeaderHeight};
            for (const GridSpec& grid : cards_[index].sides[side])
                at.y = drawGrid(contents, index, grid, at, side == kIn ? left : left + width);
            bottom = std::max(bottom, at.y);
        }

        // A finding without an element of its own, such as a wrong patch size, marks the whole stage.
        std::vector<size_t> findings;
        for (const auto [position, finding] : llvm::enumerate(model_.findings))
            if (finding.file == shader.path || finding.otherFile == shader.path)
                findings.push_back(position);
        const Color alarm = model_.alarmOf(findings);
        picture_.add(Box{.rect = {left, 0, width, bottom + kPadding},
                         .fill = Role::Panel,
                         .border = alarm ? alarm.faded(0.6F) : Role::Border,
                         .radius = 7});
        drawHeader(index, {left, 0, width, kHeaderHeight}, findings);
        picture_.add(contents, {});
        return width;
    }

    void drawHeader(size_t index, Rect rect, std::span<const size_t> findings) {
        const dxil::Shader& shader = shaderAt(index);
        const Rect inner = rect.inset(kPadding + 3, 5);
        const std::string abbreviation(dxil::abbreviationOf(shader.stage));
        picture_.add(Label{{inner.x, inner.y, inner.width, 20},
                           signature::capitalized(std::string(nameOf(shader.stage))),
                           Font::Bold,
                           Role::Text,
                           Align::Left,
                           abbreviation});
        picture_.add(Label{{inner.x, inner.y + 19, inner.width, 17},
                           fileName(shader.path),
                           Font::Small,
                           Role::DimText,
                           Align::Left,
                           shader.profile()});
        Region region{.name = abbreviation,
                      .rect = rect,
                      .subject = Subject::other("stage", index),
                      .litBy = findingSubjects(findings),
                      .tag = index};
        region.explain = [&shader, count = findings.size()] {
            return Explanation{.title = fileName(shader.path),
                               .facts = {{"Profile", shader.profile()},
                                         {"Resources", std::to_string(shader.resources.size())},
                                         {"Findings", std::to_string(count)}},
                               .reasons = {"Double-click to make this the shader that the other views show."}};
        };
        picture_.add(std::move(region));
    }

    /// A block that carries the colour of its findings and lights up with them.
    void drawBlock(Picture& picture, Region region, Explanation facts, std::span<const size_t> findings) const {
        picture.add(alarmedBox(region.rect, hueOf(facts.title), model_.alarmOf(findings)));
        region.litBy = findingSubjects(findings);
        region.explain = [explanation = model_.withFindings(std::move(facts), findings)] { return explanation; };
        picture.add(std::move(region));
    }

    float drawExports(Picture& picture, size_t index, float left, float width) const {
        Flow flow({left + 2 * kPadding, kHeaderHeight + kPadding, width - 3 * kPadding, kChipHeight},
                  {3 * kPadding, kPadding});
        for (const dxil::EntryPoint& entry : shaderAt(index).entries) {
            const std::string_view kind = dxil::abbreviationOf(entry.stage);
            const float kindWidth = textWidth(kind, Font::Tiny) + 5;
            const float nameWidth = std::min(textWidth(entry.name, Font::Small) + 16, width / 2);
            const Rect at = flow.take(kindWidth + nameWidth);
            picture.add(Label{{at.x, at.y, kindWidth, kChipHeight}, std::string(kind), Font::Tiny, Role::DimText});
            const Rect chip = {at.x + kindWidth, at.y, nameWidth, kChipHeight};
            drawBlock(picture, {"LIB/" + entry.name, chip, Subject::exported(entry.name)}, explainExport(entry),
                      model_.findingsAbout(entry.name, index));
            picture.add(Label{chip, entry.name, Font::Small, Role::Text, Align::Center});
        }
        return flow.bottom() + kPadding;
    }

    /// Gives the grid's bottom.
    float drawGrid(Picture& picture, size_t index, const GridSpec& grid, Point at, float edge) {
        const dxil::Shader& shader = shaderAt(index);
        const Point origin = {at.x + kNumberWidth, at.y + kCaptionHeight};
        const float cellWidth = gridWidth_ / dxil::kSignatureColumns;
        const auto rectOf = [&](float row, float col, float rows, float cols) {
            return Rect{origin.x + col * cellWidth, origin.y + row * rowHeight_, cols * cellWidth, rows * rowHeight_};
        };
        picture.add(Label{{origin.x, at.y + 3, gridWidth_, kCaptionHeight - 3},
                          captionOf(shader.stage, grid),
                          Font::Small,
                          Role::DimText});
        for (uint32_t row = 0; row < grid.rows; ++row) {
            picture.add(Label{{at.x, rectOf(row, 0, 1, 1).y, kNumberWidth - 2, rowHeight_},
                              std::to_string(row),
                              Font::Tiny,
                              Role::DimText,
                              Align::Right});
            for (uint32_t col = 0; col < dxil::kSignatureColumns; ++col)
                picture.add(Box{.rect = rectOf(row, col, 1, 1).inset(1), .fill = Role::Cell, .radius = 2});
        }
        const dxil::Signature& signature = shader.entry().signature(grid.kind);
        for (const auto [id, element] : llvm::enumerate(signature)) {
            if (!element.isAllocated() || element.stream != grid.stream)
                continue;
            const Rect rect = rectOf(element.startRow, element.startCol, element.rows, element.cols);
            ports_[{index, grid.kind, id}] = {rect, edge};
            const std::string name = element.displayName();
            picture.add(Box{.rect = rect.inset(1), .fill = Role::Panel});
            const Judge judge = [rect, own = element.startRow, pitch = rowHeight_](std::string_view quantity,
                                                                                   uint64_t row) {
                const float down = (static_cast<float>(row) - static_cast<float>(own)) * pitch;
                return quantity == "row" ? Objection{Rect{0, down, rect.width - 2, rect.height - 2}} : Objection();
            };
            drawBlock(picture,
                      {.name = text("{}/{}/{}", abbreviationOf(shader.stage), nameOf(grid.kind), name),
                       .rect = rect.inset(1),
                       .subject = Subject::semantic(element),
                       .judge = judge},
                      explainElement(shader, element),
                      model_.findingsAbout(element, index, isInput(shader.stage, grid.kind)));
            picture.add(labelFor(name, rect, cellWidth * static_cast<float>(freeColumnsAfter(signature, element))));
        }
        return rectOf(grid.rows, 0, 1, 1).y;
    }

    static std::string captionOf(Stage stage, const GridSpec& grid) {
        if (grid.kind == SignatureKind::PatchConstant)
            return stage == Stage::Mesh ? "Primitives" : "Per patch";
        if (grid.kind == SignatureKind::Input)
            return "Inputs";
        return stage == Stage::Geometry ? text("Stream {}", grid.stream) : "Outputs";
    }

    /// Elements that share a row leave it at different heights, by their first column.
    std::optional<Point> pointOf(size_t shader, const signature::WireEnd& end, uint32_t rows) const {
        const auto port = ports_.find({shader, end.kind, end.element});
        if (port == ports_.end())
            return std::nullopt;
        const SignatureElement& element = end.in(shaderAt(shader).entry());
        const float middleColumn =
            static_cast<float>(2 * element.startCol + element.cols) / (2 * dxil::kSignatureColumns);
        const float row =
            static_cast<float>(end.row) + static_cast<float>(rows - 1) / 2 + std::lerp(0.1F, 0.9F, middleColumn);
        return Point{port->second.edge, port->second.rect.y + row * rowHeight_};
    }

    void drawWire(const signature::StagePair& stages, const signature::Wire& link) {
        const std::optional<Point> to = pointOf(stages.consumer, link.to, link.rows);
        if (!to)
            return;
        const SignatureElement& input = link.to.in(shaderAt(stages.consumer).entry());
        const bool isBroken = signature::isBroken(link.state);
        Line line{.color = isBroken                                            ? Role::Error
                           : link.state == signature::WireState::PartlyWritten ? Role::Warning
                                                                               : hueOf(input.displayName()),
                  .width = isBroken ? 2.0F : 1.5F,
                  .isDashed = isBroken,
                  .hasArrow = true,
                  .litBy = findingSubjects(model_.findingsAbout(input, stages.consumer, true))};
        line.litBy.push_back(Subject::semantic(input));
        if (const auto from = link.from ? pointOf(stages.producer, *link.from, link.rows) : std::nullopt) {
            line.points = wire(*from, *to);
        } else {
            const Point stub = {to->x - std::min(gap_ / 2, 26.0F), to->y};
            line.points = {stub, *to};
            picture_.add(Label{{stub.x - 12, stub.y - 8, 12, 16},
                               isBroken ? "×" : "●",
                               isBroken ? Font::Bold : Font::Tiny,
                               line.color,
                               Align::Center});
        }
        picture_.add(std::move(line));
    }

    const PipelineModel& model_;
    std::vector<Card> cards_;
    std::map<std::tuple<size_t, SignatureKind, size_t>, Port> ports_;  ///< by shader, signature and element
    float gridWidth_ = 0;
    float gap_ = 0;
    float rowHeight_ = 0;
    Picture picture_;
};

}  // namespace

Picture stagesPicture(const PipelineModel& model, Size room) {
    return StagesLayout(model).draw(room);
}

}  // namespace dxlens::ui
