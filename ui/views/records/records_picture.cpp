#include "core/raytracing/explain_records.h"
#include "ui/views/records/pictures.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

using raytracing::Export;
using raytracing::Feed;
using raytracing::Record;
using raytracing::RecordField;
using raytracing::RecordLayout;
using raytracing::TableKind;
using rootsig::RootBinding;

constexpr float kTitleHeight = 22;
constexpr float kAxisHeight = 13;
constexpr float kRulerHeight = 34;
constexpr float kBareRulerHeight = 20;
constexpr float kWireHeight = 20;
constexpr float kRangeHeight = 20;
constexpr float kLeafHeight = 38;
constexpr float kLeafGap = 6;
constexpr float kNarrowestLeaf = 70;
constexpr float kWidestLeaf = 220;
constexpr float kCardGap = 14;
constexpr float kAxisOverhang = 26;  ///< room for the last offset's label
constexpr float kLeastByteWidth = 4;
constexpr float kMostByteWidth = 15;
/// A longer argument is drawn at this length, with a break in it, so that its neighbours stay readable.
constexpr uint64_t kLongestDrawnBytes = 64;

/// In bytes as they are drawn, from the start of the record.
float distanceTo(const RecordLayout& layout, uint64_t offset) {
    uint64_t bytes = offset;
    for (const RecordField& field : layout.fields)
        if (field.end() <= offset)
            bytes -= field.size - std::min(field.size, kLongestDrawnBytes);
    return static_cast<float>(bytes);
}

/// What hangs below a ruler: a resource, or a range that feeds none.
struct Leaf {
    const Feed* feed = nullptr;
    std::optional<size_t> parameter;
    std::optional<size_t> range;
    float x = 0;
    float width = 0;
};

void pushRight(std::vector<Leaf>& leaves) {
    float left = 0;
    for (Leaf& leaf : leaves) {
        leaf.x = std::max(leaf.x, left);
        left = leaf.x + leaf.width + kLeafGap;
    }
}

void pushLeft(std::vector<Leaf>& leaves, float right) {
    for (Leaf& leaf : llvm::reverse(leaves)) {
        leaf.x = std::min(leaf.x, right - leaf.width);
        right = leaf.x - kLeafGap;
    }
}

/// Moves leaves from where they would like to be until none overlap, narrowing them first if they need more room.
void spread(std::vector<Leaf>& leaves, float room) {
    float needed = 0;
    for (const Leaf& leaf : leaves)
        needed += leaf.width;
    const float shrink = std::min(1.0F, (room - kLeafGap * leaves.size()) / std::max(needed, 1.0F));
    for (Leaf& leaf : leaves)
        leaf.width = std::max(kNarrowestLeaf, leaf.width * shrink);
    // Halfway between pushing all to the right and all to the left keeps a cluster centred below its parameters.
    std::vector<Leaf> leftwards = leaves;
    pushRight(leaves);
    pushLeft(leftwards, room);
    for (size_t index = 0; index < leaves.size(); ++index)
        leaves[index].x = (leaves[index].x + leftwards[index].x) / 2;
    pushLeft(leaves, room);
    pushRight(leaves);
}

/// One record: its title, its ruler, and below that what its parameters feed.
class Card {
public:
    Card(Picture& picture, const RecordsModel& model, const Record& record, float byteWidth, float width)
        : picture_(picture), state_(model.state), item_(model.ownerOf(record)), layout_(record.layout),
          parameters_(raytracing::parametersOf(state_, item_)), feeds_(raytracing::feedsOf(state_, item_)),
          byteWidth_(byteWidth), width_(width) {}

    /// Gives the bottom.
    float draw(float top) {
        addTitle(top);
        const float rulerBottom = addRuler(top + kTitleHeight + (parameters_.empty() ? 0 : kAxisHeight));
        std::vector<Leaf> leaves = collectLeaves();
        if (leaves.empty())
            return rulerBottom;
        spread(leaves, width_);
        const bool hasRanges = std::ranges::any_of(leaves, [](const Leaf& leaf) { return leaf.range.has_value(); });
        const float leafTop = rulerBottom + kWireHeight + (hasRanges ? kRangeHeight + kWireHeight / 2 : 0);
        for (auto first = leaves.begin(); first != leaves.end();) {
            const auto last = std::find_if(first, leaves.end(), [&](const Leaf& leaf) {
                return leaf.parameter != first->parameter || leaf.range != first->range;
            });
            addBranch({first, last}, rulerBottom + kWireHeight, leafTop);
            first = last;
        }
        return leafTop + kLeafHeight;
    }

private:
    std::string regionName(std::string_view part) const { return text("{}/{}", item_.name, part); }
    Subject parameterSubject(size_t parameter) const { return Subject::other(regionName("parameter"), parameter); }
    const dxil::Resource& resourceOf(const Feed& feed) const { return state_.resource(feed.resource); }

    std::vector<Subject> subjectsFedBy(size_t parameter) const {
        std::vector<Subject> subjects;
        for (const Feed& feed : feeds_)
            if (feed.isFedBy(parameter))
                subjects.push_back(Subject::resource(resourceOf(feed).displayName()));
        return subjects;
    }

    void addTitle(float top) {
        const float nameWidth = std::min(textWidth(item_.name, Font::Bold) + 2, width_ / 2);
        std::string facts = text("{} · {} bytes · stride {}", raytracing::kindOf(item_), layout_.size, layout_.stride);
        if (const raytracing::Subobject* signature = state_.associated(item_, raytracing::Role::LocalRootSignature))
            facts += " · " + signature->name;
        Color factColor = Role::DimText;
        if (layout_.size > raytracing::kMaxRecordBytes) {
            facts += text(" · above the limit of {}", raytracing::kMaxRecordBytes);
            factColor = Role::Error;
        } else if (const auto order = raytracing::suggestOrder(parameters_)) {
            facts += text(" · reordered, the stride would be {}", order->stride);
            factColor = Role::Warning;
        }
        const Rect factRect{nameWidth + 10, top, width_ - nameWidth - 10, kTitleHeight};
        const float titleWidth = std::min(width_, factRect.x + textWidth(facts, Font::Small) + 4);
        picture_.add(Label{{0, top, nameWidth, kTitleHeight}, item_.name, Font::Bold, hueOf(item_.name)});
        picture_.add(Label{factRect, facts, Font::Small, factColor});
        Region region{
            item_.name,
            {0, top, titleWidth, kTitleHeight},
            Subject::exported(item_.name),
            [&state = state_, &item = item_, &layout = layout_] { return explainRecord(state, item, layout); }};
        for (const size_t shader : item_.shaders)
            region.litBy.push_back(Subject::exported(state_.exports[shader].name));
        const Rect ruler = {0, kTitleHeight + (parameters_.empty() ? 0 : kAxisHeight), 0, rulerHeight()};
        region.judge = [&layout = layout_, ruler, byteWidth = byteWidth_](std::string_view quantity, uint64_t bytes) {
            if (quantity != "size" && quantity != "stride")
                return Objection();
            return Objection{Rect{0, ruler.y, distanceTo(layout, bytes) * byteWidth, ruler.height},
                             quantity == "stride" ? objectionToStride(layout, bytes) : ""};
        };
        picture_.add(std::move(region));
    }

    float rulerHeight() const { return parameters_.empty() ? kBareRulerHeight : kRulerHeight; }

    /// The next stretch of the ruler, as empty cells of 4 bytes.
    Rect advance(Rect& cursor, uint64_t size) {
        cursor.x = cursor.right();
        cursor.width = static_cast<float>(std::min(size, kLongestDrawnBytes)) * byteWidth_;
        for (uint64_t byte = 0; byte + 4 <= std::min(size, kLongestDrawnBytes); byte += 4)
            picture_.add(
                Box{.rect = Rect{cursor.x + byte * byteWidth_, cursor.y, 4 * byteWidth_, cursor.height}.inset(1, 0),
                    .fill = Role::Cell,
                    .radius = 3});
        picture_.add(Box{.rect = cursor, .fill = Role::Background});
        return cursor;
    }

    /// Above the start of a stretch, where there is room. It is named after it, so that a lesson's cover hides both.
    void addOffset(Rect stretch, uint64_t offset, std::string_view part) {
        const std::string number = std::to_string(offset);
        const Rect rect = {stretch.x, stretch.y - kAxisHeight, textWidth(number, Font::Tiny) + 2, kAxisHeight};
        if (parameters_.empty() || rect.width > stretch.width)
            return;
        picture_.add(Label{rect, number, Font::Tiny, Role::DimText});
        picture_.add(Region{regionName(text("{}/offset", part)), rect, {}, [offset] {
                                return Explanation{text("Byte {} ({:#x}) of the record", offset, offset)};
                            }});
    }

    float addRuler(float top) {
        Rect cursor{0, top, 0, rulerHeight()};
        const Rect identifier = advance(cursor, layout_.identifierBytes);
        picture_.addBlock(identifier.inset(1, 0), Role::Neutral, "shader identifier");
        picture_.add(Region{regionName("identifier"), identifier, {}, [&item = item_, &layout = layout_] {
                                return explainIdentifier(item, layout);
                            }});
        addOffset(identifier, 0, "identifier");
        for (size_t parameter = 0; parameter < layout_.fields.size(); ++parameter) {
            const RecordField& field = layout_.fields[parameter];
            addPadding(cursor, field.offset - field.paddingBefore, field.paddingBefore, parameter);
            addField(advance(cursor, field.size), parameter);
            addOffset(cursor, field.offset, std::to_string(parameter));
        }
        addPadding(cursor, layout_.size, layout_.stride - layout_.size, layout_.fields.size());
        addOffset({cursor.right(), top, width_, 0}, layout_.stride, "end");
        return cursor.bottom();
    }

    void addPadding(Rect& cursor, uint64_t offset, uint64_t size, size_t nextParameter) {
        if (size == 0)
            return;
        const Rect rect = advance(cursor, size);
        picture_.addPadding(rect.inset(1, 0), std::to_string(size));
        picture_.add(Region{regionName(text("padding {}", nextParameter)),
                            rect,
                            {},
                            [&state = state_, &item = item_, &layout = layout_, nextParameter] {
                                return explainPadding(state, item, layout, nextParameter);
                            }});
        addOffset(rect, offset, text("padding {}", nextParameter));
    }

    void addField(Rect rect, size_t parameter) {
        const rootsig::RootParameter& declared = parameters_[parameter];
        std::vector<Subject> fed = subjectsFedBy(parameter);
        const Color color = fed.size() == 1 ? hueOf(fed.front().name) : Color(Role::Accent);
        picture_.add(Box{.rect = rect.inset(1, 0),
                         .fill = fed.empty() ? color.faint() : color.soft(),
                         .border = fed.empty() ? color.soft() : color,
                         .radius = 3});
        const std::string brief = declared.isTable()       ? "table"
                                  : declared.isConstants() ? text("{}×", declared.constantCount)
                                                           : declared.label().substr(std::string_view("root ").size());
        const std::string detail =
            declared.isTable() ? counted(declared.ranges.size(), "range") : declared.registers().label();
        const Rect upper{rect.x + 3, rect.y + 1, rect.width - 6, rect.height / 2};
        const Font font = smallFontFor(brief, upper.width);
        picture_.add(Label{upper, declared.label(), font, Role::Text, Align::Center, brief});
        picture_.add(Label{upper.moved({0, rect.height / 2 - 2}), fed.empty() ? "unused" : detail, Font::Tiny,
                           Role::DimText, Align::Center, detail.substr(0, detail.find_first_of(", "))});
        if (layout_.fields[parameter].size > kLongestDrawnBytes)
            for (const float x : {rect.right() - 26, rect.right() - 20})
                picture_.add(Line{{{x + 6, rect.y - 2}, {x, rect.bottom() + 2}}, Role::DimText, 1.5F});
        fields_.push_back(rect);
        const Judge judge = [parameters = parameters_, &layout = layout_, parameter, rect,
                             byteWidth = byteWidth_](std::string_view quantity, uint64_t offset) {
            if (quantity != "offset")
                return Objection();
            return Objection{Rect{distanceTo(layout, offset) * byteWidth - rect.x, 0, rect.width, rect.height},
                             objectionToOffset(parameters, layout, parameter, offset)};
        };
        picture_.add(Region{regionName(std::to_string(parameter)),
                            rect,
                            parameterSubject(parameter),
                            [&state = state_, &item = item_, &layout = layout_, parameter] {
                                return explainField(state, item, layout, parameter);
                            },
                            std::move(fed),
                            {},
                            judge});
    }

    /// Whether nothing binds it, as far as the root signatures that we have can tell.
    bool isBroken(const Feed& feed) const {
        if (feed.local)
            return !feed.local->isWhole() || feed.global ||
                   (feed.local->binding.kind == RootBinding::Kind::Descriptor &&
                    !rootsig::rootDescriptorObstacle(resourceOf(feed).shape).empty());
        if (feed.global)
            return !feed.global->isWhole();
        return state_.globalRootSignature(item_) && state_.localRootSignature(item_);
    }

    Leaf leafFor(const Feed* feed, std::optional<size_t> parameter, std::optional<size_t> range) const {
        float width =
            feed ? std::max(textWidth(resourceOf(*feed).displayName()), textWidth(leafDetail(*feed), Font::Small)) : 0;
        if (range)
            width = std::max(width, textWidth(parameters_[*parameter].ranges[*range].registers.label(), Font::Small));
        width = std::clamp(width + 18, kNarrowestLeaf, kWidestLeaf);
        return {feed, parameter, range, parameter ? fields_[*parameter].center().x - width / 2 : width_ - width, width};
    }

    std::vector<Leaf> collectLeaves() const {
        std::vector<Leaf> leaves;
        for (size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
            const bool isTable = parameters_[parameter].isTable();
            for (size_t range = 0; range < (isTable ? parameters_[parameter].ranges.size() : 1); ++range) {
                const size_t before = leaves.size();
                for (const Feed& feed : feeds_)
                    if (feed.isFedBy(parameter) && feed.local->binding.range == range)
                        leaves.push_back(leafFor(&feed, parameter, isTable ? std::optional(range) : std::nullopt));
                if (isTable && leaves.size() == before)
                    leaves.push_back(leafFor(nullptr, parameter, range));
            }
        }
        for (const Feed& feed : feeds_)
            if (feed.local ? feed.local->binding.kind == RootBinding::Kind::StaticSampler : isBroken(feed))
                leaves.push_back(leafFor(&feed, std::nullopt, std::nullopt));
        return leaves;
    }

    std::string leafDetail(const Feed& feed) const {
        if (!feed.local)
            return "not bound";
        if (feed.local->binding.kind == RootBinding::Kind::StaticSampler)
            return "static sampler";
        if (feed.local->binding.kind == RootBinding::Kind::Range && feed.local->isWhole())
            return text("descriptor {}", feed.local->binding.descriptorOf(resourceOf(feed).lowerBound));
        return std::string(dxil::nameOf(resourceOf(feed).shape.kind));
    }

    /// The leaves of one parameter or of one range, with the range above them.
    void addBranch(std::span<const Leaf> leaves, float rangeTop, float leafTop) {
        const Leaf& first = leaves.front();
        Rect source = first.parameter ? fields_[*first.parameter] : Rect{};
        if (first.range) {
            const Rect rect{first.x, rangeTop, leaves.back().x + leaves.back().width - first.x, kRangeHeight};
            addRange(rect, *first.parameter, *first.range, first.feed != nullptr);
            source = rect;
        }
        for (const Leaf& leaf : leaves) {
            if (!leaf.feed)
                continue;
            const Rect rect{leaf.x, leafTop, leaf.width, kLeafHeight};
            const Point from = leaf.range ? Point{rect.center().x, source.bottom()} : source.bottomMiddle();
            addResource(rect, leaf, from);
        }
    }

    void addRange(Rect rect, size_t parameter, size_t range, bool isUsed) {
        const std::string name = regionName(text("{}/range {}", parameter, range));
        const std::string registers = parameters_[parameter].ranges[range].registers.label();
        picture_.add(Line{.points = verticalWire(fields_[parameter].bottomMiddle(), rect.topMiddle()),
                          .color = Role::DimText,
                          .isDashed = !isUsed,
                          .litBy = {parameterSubject(parameter), Subject::other(name)}});
        picture_.add(Box{.rect = rect, .fill = Role::Cell, .border = Role::Border, .radius = 3});
        picture_.add(Label{rect.inset(3, 0), registers, Font::Small, isUsed ? Role::Text : Role::DimText, Align::Center,
                           registers.substr(0, registers.find(','))});
        picture_.add(Region{name, rect, {}, [&table = parameters_[parameter], range] {
                                return raytracing::explainRange(table, range);
                            }});
    }

    void addResource(Rect rect, const Leaf& leaf, Point from) {
        const Feed& feed = *leaf.feed;
        const std::string name = resourceOf(feed).displayName();
        const Color color = isBroken(feed) ? Color(Role::Error) : hueOf(name);
        Region region{regionName(name), rect, Subject::resource(name),
                      [&state = state_, &item = item_, &layout = layout_, feed] {
                          return explainFeed(state, item, layout, feed);
                      }};
        if (leaf.parameter) {
            region.litBy = {parameterSubject(*leaf.parameter)};
            // It bends above the ranges, so that it crosses none.
            std::vector<Point> points = verticalWire(from, {rect.center().x, std::min(from.y + kWireHeight, rect.y)});
            points.push_back(rect.topMiddle());
            picture_.add(Line{.points = std::move(points),
                              .color = color,
                              .width = 1.5F,
                              .litBy = {region.subject, region.litBy.front()}});
        }
        picture_.addBlock(rect, color, name, leafDetail(feed));
        picture_.add(std::move(region));
    }

    Picture& picture_;
    const raytracing::StateObject& state_;
    const Export& item_;
    const RecordLayout& layout_;
    std::span<const rootsig::RootParameter> parameters_;
    std::vector<Feed> feeds_;
    float byteWidth_;
    float width_;
    std::vector<Rect> fields_;
};

}  // namespace

Picture layOutRecords(const RecordsModel& model, Size room) {
    // Records with arguments first, and among them the hit groups, which most often have something to show.
    std::vector<const Record*> records;
    float longest = 1;
    for (const Record& record : model.tables.records) {
        records.push_back(&record);
        longest = std::max(longest, distanceTo(record.layout, record.layout.stride));
    }
    std::ranges::stable_sort(records, {}, [](const Record* record) {
        return std::pair(record->layout.fields.empty(), record->table != TableKind::HitGroup);
    });
    const float byteWidth = std::clamp((room.width - kAxisOverhang) / longest, kLeastByteWidth, kMostByteWidth);

    Picture picture;
    float top = 0;
    for (const Record* record : records)
        top = Card(picture, model, *record, byteWidth, room.width).draw(top) + kCardGap;
    return picture;
}

}  // namespace dxlens::ui
