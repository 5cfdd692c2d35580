#include "ui/views/signatures/cards.h"

#include "core/signature/explain.h"
#include "core/signature/hlsl_struct.h"
#include "core/signature/wording.h"
#include "ui/views/signatures/grid_drawing.h"

#include <algorithm>
#include <cmath>

namespace dxlens::ui::signatures {
namespace {

using signature::Strategy;

constexpr float kCardGap = 10;
constexpr float kSectionGap = 12;
constexpr float kHeadingHeight = 26;
constexpr float kTitleHeight = 20;
constexpr float kMeterHeight = 4;
constexpr float kGridTop = kCardPadding + kTitleHeight + kMeterHeight + 5 + kLettersHeight;
constexpr float kCodeLineHeight = 19;

/// One way to place a sheet.
struct Card {
    const Sheet& sheet;
    std::optional<Strategy> strategy;
    std::string title;
    std::string prefix;         ///< of its regions' names
    uint32_t compiledRows = 0;  ///< what its row count is compared with

    uint32_t rows() const { return sheet.rows(strategy); }
    bool isComplete() const { return !strategy || sheet.analysis.packing(*strategy).isComplete(); }
};

std::vector<Card> cardsOf(const Sheet& compiled, const Sheet& packed) {
    const uint32_t rows = compiled.rows();
    std::vector<Card> cards = {{compiled, {}, "As compiled", compiled.key + '/', rows}};
    const bool isDraft = &packed != &compiled;
    if (compiled.analysis.isPacked()) {
        cards.push_back({packed, Strategy::PrefixStable, isDraft ? "Edited" : "Prefix-stable",
                         packed.key + "/prefix-stable/", rows});
        cards.push_back({packed, Strategy::Optimized, isDraft ? "Edited, optimized" : "Optimized",
                         packed.key + "/optimized/", rows});
    } else if (isDraft) {
        cards.push_back({packed, Strategy::PrefixStable, "Edited", packed.key + "/prefix-stable/", rows});
    }
    return cards;
}

std::vector<Placed> placedOn(const Card& card) {
    std::vector<Placed> placed;
    for (const uint32_t id : card.sheet.elements())
        placed.push_back({card.sheet, id, card.strategy});
    return placed;
}

uint32_t mostRows(std::span<const Card> cards) {
    uint32_t rows = 0;
    for (const Card& card : cards)
        rows = std::max(rows, card.rows());
    return rows;
}

/// A card's height without its rows, if its elements without a register fit on one line.
float overheadOf(const Card& card) {
    const auto hasNoCells = [](const Placed& placed) { return !placed.location().isAllocated(); };
    return kGridTop + kCardPadding + (std::ranges::any_of(placedOn(card), hasNoCells) ? kChipHeight + 6 : 0);
}

float rowHeightFor(float spare, uint32_t rows) {
    return std::clamp(std::floor(spare / std::max(rows, 1U)), 22.0F, 46.0F);
}

Explanation explainRows(const Card& card) {
    const signature::SignatureAnalysis& analysis = card.sheet.analysis;
    uint32_t cells = 0;
    for (const Placed& placed : placedOn(card))
        cells += placed.location().isAllocated() ? placed.element().rows * placed.element().cols : 0;
    Explanation explanation = {.title = text("{}: {}", card.title, counted(card.rows(), "row")),
                               .facts = {{"Components", text("{} of {}", cells, card.rows() * dxil::kSignatureColumns)},
                                         {"As compiled", counted(card.compiledRows, "row")}}};
    const std::optional<Strategy> compiledWith = analysis.compiledWith();
    if (!analysis.isPacked())
        explanation.reasons.emplace_back("Nothing is packed here: the order or the index of an element fixes its row.");
    else if (card.strategy == Strategy::PrefixStable)
        explanation.reasons.emplace_back("DXC's default takes the members in order, so a stage may leave out the last "
                                         "members of a struct and still link.");
    else if (card.strategy == Strategy::Optimized)
        explanation.reasons.emplace_back("With -pack-optimized, DXC sorts the members first. Both stages then need the "
                                         "flag, and exactly the same members.");
    else if (compiledWith)
        explanation.reasons.push_back(text("These are the locations that {} packing gives.", nameOf(*compiledWith)));
    else
        explanation.reasons.emplace_back("Neither of DXC's packers gives these locations.");
    return explanation;
}

/// The rows in use out of all there are, with those that the card saves or adds in colour.
void addMeter(Picture& picture, const Card& card, Rect rect) {
    const bool isTarget = packingKindOf(card.sheet.analysis.site.point) == signature::PackingKind::Target;
    const uint32_t rows = card.rows();
    const uint32_t segments = std::max(isTarget ? 8 : dxil::kSignatureRows, rows);
    const float pitch = (rect.width + 1.5F) / segments;
    for (uint32_t row = 0; row < segments; ++row) {
        const bool wasUsed = row < card.compiledRows;
        const Color used = wasUsed ? Role::Accent : Role::Warning;
        const Color free = wasUsed ? Role::Success : Role::Cell;
        picture.add(Box{.rect = {rect.x + row * pitch, rect.y, pitch - 1.5F, rect.height},
                        .fill = row < rows ? used : free,
                        .radius = 1});
    }
}

void addHeader(Picture& picture, const Card& card, float width) {
    const Rect line = {kCardPadding, kCardPadding - 3, width - 2 * kCardPadding, kTitleHeight};
    const uint32_t rows = card.rows();
    Label count = {line, counted(rows, "row"), Font::Small, Role::DimText, Align::Right};
    if (!card.isComplete()) {
        count.text = "does not fit";
        count.color = Role::Error;
    } else if (rows != card.compiledRows) {
        const bool saves = rows < card.compiledRows;
        count.text += saves ? text(" (−{})", card.compiledRows - rows) : text(" (+{})", rows - card.compiledRows);
        count.color = saves ? Role::Success : Role::Warning;
    } else if (card.strategy && card.sheet.key != "draft" && card.sheet.analysis.matches(*card.strategy)) {
        count.text += ", as compiled";
    }
    const float titleWidth = line.width - textWidth(count.text, count.font) - 4;
    picture.add(Label{{line.x, line.y, titleWidth, line.height}, card.title, Font::Bold});
    picture.add(count);
    addMeter(picture, card, {line.x, line.bottom() + 4, line.width, kMeterHeight});
    picture.add(Region{.name = "rows",
                       .rect = {line.x - 3, line.y - 1, line.width + 6, line.height + kMeterHeight + 9},
                       .subject = Subject::other(card.prefix),
                       .explain = [card] { return explainRows(card); }});
}

void addSavedRows(Picture& picture, const Card& card, const GridFrame& frame) {
    const uint32_t rows = card.rows();
    if (rows >= card.compiledRows || !card.isComplete())
        return;
    const Rect saved = frame.rowRect(rows, card.compiledRows - rows).inset(1.5F);
    picture.add(Box{.rect = saved,
                    .fill = Color(Role::Success).faded(0.06F),
                    .border = Role::Success,
                    .radius = 4,
                    .isDashed = true});
    picture.add(
        Label{saved, counted(card.compiledRows - rows, "row") + " saved", Font::Small, Role::Success, Align::Center});
}

void addUnplaced(Picture& picture, std::span<const Placed> elements, Point topLeft, float width) {
    Flow flow = chipFlow({topLeft.x, topLeft.y + 6}, width);
    for (const Placed& placed : elements) {
        if (placed.location().isAllocated())
            continue;
        const std::string name = placed.element().displayName();
        const bool needsCells = takesCells(interpretationOf(placed.element().kind, placed.sheet.analysis.site.point));
        const Color color = needsCells ? Color(Role::Error) : hueOf(name);
        const Rect chip = flow.take(chipWidth(name));
        picture.add(Box{.rect = chip, .fill = color.faint(), .border = color, .radius = 4, .isDashed = true});
        picture.add(Label{chip, name, Font::Small, Role::Text, Align::Center});
        picture.add(placed.region(chip));
    }
}

/// Where each element has rows of its own, there is room to say what it is and what the code does with it.
void addNotes(Picture& picture, const GridFrame& frame, std::span<const Placed> elements, float right) {
    for (const Placed& placed : elements) {
        if (!placed.location().isAllocated())
            continue;
        const signature::SignatureAnalysis& analysis = placed.sheet.analysis;
        const Rect row = frame.rowRect(placed.location().row);
        const float left = row.right() + 18;
        const float typeWidth = 110;
        const bool isUnused = analysis.use[placed.id].actual.usage == 0;
        picture.add(Label{{left, row.y, typeWidth, row.height},
                          signature::typeName(placed.element(), analysis.site.isNative16Bit),
                          Font::Mono,
                          Role::Type});
        picture.add(Label{{left + typeWidth, row.y, right - left - typeWidth, row.height},
                          describeUse(analysis, placed.id),
                          Font::Small,
                          isUnused ? Role::Warning : Role::DimText});
    }
}

uint32_t reservedRowsOf(const Card& card) {
    const std::optional<Strategy> strategy = card.strategy ? card.strategy : card.sheet.analysis.compiledWith();
    uint32_t rows = 0;
    if (strategy)
        for (const signature::Step& step : card.sheet.analysis.packing(*strategy).steps)
            rows |= card.sheet.analysis.elements[step.element].stream == card.sheet.stream ? step.reservedRows : 0;
    return rows;
}

/// Without the card's background, which takes the height of its neighbours.
Picture cardContents(const Card& card, float width, uint32_t rows, float rowHeight, bool hasNotes) {
    const bool hasModes = packingKindOf(card.sheet.analysis.site.point) == signature::PackingKind::Vertex;
    const float left = kCardPadding - 4 + kNumberWidth;
    const float right = hasNotes ? width * 0.5F : width - (hasModes ? kModeWidth + 2 : kCardPadding);
    const GridFrame frame = {{left, kGridTop}, (right - left) / dxil::kSignatureColumns, rowHeight, rows};
    const std::vector<Placed> elements = placedOn(card);

    Picture picture;
    addHeader(picture, card, width);
    if (rows > 0)
        addAxes(picture, frame);
    addEmptyCells(picture, frame, card.rows());
    addReservedCells(picture, frame, reservedRowsOf(card), elements);
    addSavedRows(picture, card, frame);
    for (const Placed& placed : elements) {
        if (placed.location().isAllocated())
            addElement(picture, frame, placed);
        if (hasModes && !hasNotes)
            addRowModes(picture, frame, elements, placed);
    }
    if (hasNotes)
        addNotes(picture, frame, elements, width - kCardPadding);
    addUnplaced(picture, elements, {left + 1.5F, frame.rowRect(0, rows).bottom()}, width - left - kCardPadding);
    return picture;
}

/// Gives the bottom of the cards.
float addCards(Picture& picture, std::span<const Card> cards, float top, float width, float rowHeight) {
    const float cardWidth = (width - kCardGap * (cards.size() - 1)) / cards.size();
    std::vector<Picture> contents;
    float height = 0;
    for (const Card& card : cards) {
        contents.push_back(cardContents(card, cardWidth, mostRows(cards), rowHeight, cards.size() == 1));
        height = std::max(height, contents.back().size().height + kCardPadding);
    }
    for (size_t index = 0; index < cards.size(); ++index) {
        const Rect rect = {index * (cardWidth + kCardGap), top, cardWidth, height};
        picture.add(Box{.rect = rect, .fill = Role::Panel, .border = Role::Border, .radius = kCardRadius});
        picture.add(contents[index], {rect.x, rect.y}, cards[index].prefix);
    }
    return top + height;
}

void addHeading(Picture& picture, const Sheet& sheet, float top, float width) {
    const float titleWidth = textWidth(sheet.title, Font::Bold) + 10;
    const float height = kHeadingHeight - 4;
    picture.add(Label{{2, top, titleWidth, height}, sheet.title, Font::Bold});
    picture.add(Label{{2 + titleWidth, top + 1, width - titleWidth - 2, height},
                      text("{} · {}", nameOf(sheet.analysis.site.point), counted(sheet.elements().size(), "element")),
                      Font::Small,
                      Role::DimText});
}

void addCodeLine(Picture& picture, Rect line, std::initializer_list<std::pair<std::string, Color>> pieces) {
    for (const auto& [characters, color] : pieces) {
        if (line.width > 0)
            picture.add(Label{line, characters, Font::Mono, color});
        const float width = textWidth(characters, Font::Mono);
        line = {line.x + width, line.y, line.width - width, line.height};
    }
}

float structHeight(const Model& model) {
    return (model.draft.size() + 2) * kCodeLineHeight + 2 * kCardPadding;
}

bool isChanged(const Model& model, size_t position) {
    const signature::DraftMember& member = model.draft[position];
    const bool isOutOfOrder = position > 0 && model.draft[position - 1].original > member.original;
    return isOutOfOrder || std::ranges::count(model.original, member) == 0;
}

void addStruct(Picture& picture, const Model& model, size_t editedMember, Rect card) {
    const signature::SignatureAnalysis& analysis = model.drafted.analysis;
    picture.add(Box{.rect = card, .fill = Role::Panel, .border = Role::Border, .radius = kCardRadius});
    Rect line = {card.x + kCardPadding + 4, card.y + kCardPadding, card.width - 2 * kCardPadding - 8, kCodeLineHeight};
    addCodeLine(picture, line, {{"struct ", Role::Keyword}, {text("{} {{", nameOf(analysis.site.point)), Role::Text}});
    const std::vector<signature::HlslMember> members = hlslMembers(analysis.elements, analysis.site);
    for (uint32_t id = 0; id < members.size(); ++id) {
        line.y += kCodeLineHeight;
        const Rect band = line.inset(-4, 0);
        if (id == editedMember)
            picture.add(Box{.rect = band, .fill = faint(Role::Accent), .radius = 3});
        if (isChanged(model, id))
            picture.add(Box{.rect = {band.x, band.y + 2, 3, band.height - 4}, .fill = Role::Changed, .radius = 1});
        addCodeLine(picture, line,
                    {{"    " + members[id].modifiers, Role::Keyword},
                     {members[id].type + ' ', Role::Type},
                     {members[id].name + " : ", Role::Text},
                     {members[id].semantic, hueOf(analysis.elements[id].displayName())},
                     {";", Role::Text}});
        Region region = Placed{model.drafted, id, Strategy::PrefixStable}.region(band);
        region.name = "draft/struct/" + region.name;
        picture.add(std::move(region));
    }
    addCodeLine(picture, line.moved({0, kCodeLineHeight}), {{"};", Role::Text}});
}

}  // namespace

Picture layOutSheets(const Model& model, Size room) {
    float spare = room.height + kSectionGap;
    uint32_t rows = 0;
    for (const Sheet& sheet : model.sheets) {
        const std::vector<Card> cards = cardsOf(sheet, sheet);
        spare -= kHeadingHeight + overheadOf(cards.front()) + kSectionGap;
        rows += mostRows(cards);
    }
    Picture picture;
    float top = 0;
    for (const Sheet& sheet : model.sheets) {
        addHeading(picture, sheet, top, room.width);
        top = addCards(picture, cardsOf(sheet, sheet), top + kHeadingHeight, room.width, rowHeightFor(spare, rows)) +
              kSectionGap;
    }
    return picture;
}

Picture layOutDraft(const Model& model, size_t editedMember, Size room) {
    const std::vector<Card> cards = cardsOf(model.sheets[model.chosen], model.drafted);
    const float spare = room.height - overheadOf(cards.back()) - kCardGap - structHeight(model);
    Picture picture;
    const float bottom = addCards(picture, cards, 0, room.width, rowHeightFor(spare, mostRows(cards)));
    addStruct(picture, model, editedMember, {0, bottom + kCardGap, room.width, structHeight(model)});
    return picture;
}

}  // namespace dxlens::ui::signatures
