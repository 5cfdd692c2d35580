#include "ui/views/graph/model.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui::graph_view {
namespace {

using workgraph::Edge;
using workgraph::Gap;
using workgraph::GraphFinding;
using workgraph::Launch;
using workgraph::Node;

constexpr float kTitleHeight = 26;
constexpr float kFactHeight = 17;
constexpr float kPortHeight = 22;
constexpr float kCardPadding = 8;
constexpr float kCardSpacing = 22;
constexpr float kGhostHeight = 40;
constexpr float kPillWidth = 42;
/// From a card to the end of the wires that enter it, with their pills and arrows.
constexpr float kEntryRoom = kPillWidth + 12;
constexpr float kLoopMargin = 10;

std::vector<std::string> factsOf(const Node& node) {
    const std::string input = sizeLabel(node.input.record);
    std::vector<std::string> facts;
    switch (node.launch) {
    case Launch::Broadcasting:
        facts = {text("broadcasting, {}", gridLabel(node.threads)),
                 node.grid      ? "grid " + gridLabel(*node.grid)
                 : node.maxGrid ? "grid up to " + gridLabel(*node.maxGrid)
                                : "no grid",
                 "input " + input};
        break;
    case Launch::Coalescing:
        facts = {text("coalescing, {}", gridLabel(node.threads)),
                 text("input {}, up to {}", input, node.input.maxRecords)};
        break;
    case Launch::Thread: facts = {"thread", "input " + input}; break;
    }
    if (node.maxRecursion > 0)
        facts.push_back(text("recursion {}", node.maxRecursion));
    return facts;
}

class NodesLayout {
public:
    NodesLayout(const Model& model, const Counts& counts, Size room)
        : model_(model), graph_(model.graph), counts_(counts), cards_(graph_.nodes.size()) {
        uint32_t columns = std::ranges::max(model.depths.levels);
        for (const Gap& gap : graph_.gaps)
            columns = std::max(columns, columnOf(gap) + 1);
        // An entry that has edges too needs room for their pills.
        for (const Edge& edge : graph_.edges)
            left_ = columnOf(edge.to) == 0 ? kEntryRoom + 2 * kLoopMargin : left_;
        const float width = room.width - left_ - 2 * kLoopMargin;
        const auto count = static_cast<float>(columns);
        constexpr float kNarrowestGap = kEntryRoom + 36;
        cardWidth_ = std::clamp((width + kNarrowestGap) / count - kNarrowestGap, 140.0F, 220.0F);
        gap_ = std::clamp((width - count * cardWidth_) / std::max(count - 1, 1.0F), kNarrowestGap, 200.0F);
        bottoms_.assign(columns, kLoopMargin + 4);
    }

    Picture layOut() && {
        for (uint32_t column = 0; column < bottoms_.size(); ++column)
            fillColumn(column);
        for (size_t edge = 0; edge < graph_.edges.size(); ++edge)
            drawEdge(edge);
        for (size_t gap = 0; gap < graph_.gaps.size(); ++gap)
            drawGap(gap);
        for (size_t node = 0; node < graph_.nodes.size(); ++node)
            drawCard(node);
        return std::move(picture_);
    }

private:
    using Port = std::pair<size_t, size_t>;

    uint32_t columnOf(size_t node) const { return model_.depths.levels[node] - 1; }
    /// That of its array, if the array has a node further on.
    uint32_t columnOf(const Gap& gap) const {
        const auto sibling = graph_.nodesById.lower_bound({gap.first.name});
        const bool isKnown = sibling != graph_.nodesById.end() && sibling->first.name == gap.first.name;
        return std::max(columnOf(gap.from) + 1, isKnown ? columnOf(sibling->second) : 0);
    }

    Rect take(uint32_t column, float height) {
        const Rect rect{left_ + static_cast<float>(column) * (cardWidth_ + gap_), bottoms_[column], cardWidth_, height};
        bottoms_[column] = rect.bottom() + kCardSpacing;
        return rect;
    }

    float headHeight(size_t node) const {
        return kTitleHeight + static_cast<float>(factsOf(graph_.nodes[node]).size()) * kFactHeight + 4;
    }

    Rect portRect(Port port) const {
        const Rect card = cards_[port.first];
        return {card.x, card.y + headHeight(port.first) + static_cast<float>(port.second) * kPortHeight, card.width,
                kPortHeight};
    }

    /// Cards, absent nodes and passing wires stand in the order of the outputs that lead to them.
    void fillColumn(uint32_t column) {
        std::multimap<float, std::function<void()>> items;
        const auto heightOf = [&](Port port) { return wireTo(port, column).back().y; };
        const auto addTrack = [&](Port port, uint32_t target) {
            if (columnOf(port.first) >= column || target <= column)
                return;
            items.emplace(heightOf(port), [this, port, column] {
                if (!tracks_.contains({port, column}))
                    tracks_[{port, column}] = take(column, 0);
            });
        };
        for (const Edge& edge : graph_.edges)
            addTrack({edge.from, edge.output}, columnOf(edge.to));
        for (size_t position = 0; position < graph_.gaps.size(); ++position) {
            const Gap& gap = graph_.gaps[position];
            addTrack({gap.from, gap.output}, columnOf(gap));
            if (columnOf(gap) == column)
                items.emplace(heightOf({gap.from, gap.output}),
                              [this, position, column] { ghosts_[position] = take(column, kGhostHeight); });
        }
        for (size_t node = 0; node < graph_.nodes.size(); ++node) {
            if (columnOf(node) != column)
                continue;
            const auto first = llvm::find_if(graph_.incoming[node],
                                             [&](size_t edge) { return columnOf(graph_.edges[edge].from) < column; });
            const bool isFed = first != graph_.incoming[node].end();
            items.emplace(isFed ? heightOf({graph_.edges[*first].from, graph_.edges[*first].output}) : 0,
                          [this, node] { placeCard(node); });
        }
        for (const auto& [height, place] : items)
            place();
    }

    void placeCard(size_t node) {
        const auto portsHeight = [](size_t count) { return static_cast<float>(count) * kPortHeight; };
        cards_[node] = take(columnOf(node), std::max(headHeight(node) + portsHeight(graph_.nodes[node].outputs.size()),
                                                     portsHeight(graph_.incoming[node].size())) +
                                                4);
    }

    /// From an output along its tracks, up to the gap before a column.
    std::vector<Point> wireTo(Port port, uint32_t column) const {
        std::vector<Point> points = {portRect(port).rightMiddle()};
        for (uint32_t passed = columnOf(port.first) + 1; passed < column; ++passed) {
            const Rect track = tracks_.at({port, passed});
            llvm::append_range(points, wire(points.back(), {track.x - kEntryRoom, track.y}));
            points.push_back(track.rightMiddle());
        }
        return points;
    }

    /// Recursion, and the edges of a circle, stay within a column.
    std::vector<Point> loopTo(Port port, Point end, Rect target) const {
        const Point start = portRect(port).rightMiddle();
        const float right = start.x + kLoopMargin;
        const float left = end.x - kLoopMargin;
        const float top = target.y - kLoopMargin;
        return {start, {right, start.y}, {right, top}, {left, top}, {left, end.y}, end};
    }

    Rect pillOf(size_t position) const {
        const size_t node = graph_.edges[position].to;
        const std::vector<size_t>& incoming = graph_.incoming[node];
        // Loops come from above, so they go first.
        const auto rankOf = [&](size_t edge) {
            return std::pair(columnOf(graph_.edges[edge].from) < columnOf(node), edge);
        };
        const auto row = llvm::count_if(incoming, [&](size_t other) { return rankOf(other) < rankOf(position); });
        return {cards_[node].x - kEntryRoom, cards_[node].y + 4 + static_cast<float>(row) * kPortHeight, kPillWidth,
                18};
    }

    void drawEdge(size_t position) {
        const Edge& edge = graph_.edges[position];
        const Port port{edge.from, edge.output};
        const Rect pill = pillOf(position);
        const Color color = model_.colorOfEdge(position);
        const Subject subject = Subject::other(kEdgeSubject, position);
        const bool isForward = columnOf(edge.to) > columnOf(edge.from);
        std::vector<Point> points =
            isForward ? wireTo(port, columnOf(edge.to)) : loopTo(port, pill.leftMiddle(), cards_[edge.to]);
        if (isForward)
            llvm::append_range(points, wire(points.back(), pill.leftMiddle()));
        picture_.add(Line{std::move(points), color, 1.5F, edge.isShared, false, {subject}});
        picture_.add(Line{{pill.rightMiddle(), {cards_[edge.to].x, pill.center().y}}, color, 1.5F, false, true});

        const std::optional<uint64_t> count = counts_[position];
        const std::string label = count ? text("×{}", *count) : sizeLabel(graph_.outputOf(edge).record);
        picture_.add(Box{.rect = pill, .fill = Role::Panel, .border = color, .radius = 9});
        picture_.add(Label{pill.inset(2, 0), label, smallFontFor(label, pill.width - 4), Role::Text, Align::Center,
                           text("{:.0e}", static_cast<double>(count.value_or(graph_.outputOf(edge).record.bytes)))});
        picture_.add(Region{
            text("edge/{}/{}/{}", graph_.nodes[edge.from].entry->name, edge.output, graph_.nodes[edge.to].entry->name),
            pill, subject, [&model = model_, position, count] { return explainEdge(model, position, count); }});
    }

    void drawGap(size_t position) {
        const Gap& gap = graph_.gaps[position];
        const Rect rect = ghosts_.at(position);
        const workgraph::Output& output = graph_.nodes[gap.from].outputs[gap.output];
        const Color color = output.allowsSparse ? Role::DimText : Role::Error;
        std::vector<Point> points = wireTo({gap.from, gap.output}, columnOf(gap));
        llvm::append_range(points, wire(points.back(), {rect.x - kEntryRoom, rect.center().y}));
        points.push_back(rect.leftMiddle());
        picture_.add(Line{std::move(points), color, 1.5F, true, true});
        picture_.add(Box{.rect = rect, .border = color, .radius = 5, .isDashed = true});
        const Rect line{rect.x + kCardPadding, rect.y + 2, rect.width - 2 * kCardPadding, 20};
        const bool isWhole = gap.count == output.arraySize;
        picture_.add(Label{line,
                           isWhole
                               ? output.label()
                               : text("{}[{}]{}", gap.first.name, gap.first.index, gap.count > 1 ? " and others" : ""),
                           Font::Bold, color});
        picture_.add(Label{line.moved({0, 17}), output.allowsSparse ? "absent, as allowed" : "no such node",
                           Font::Small, color});
        picture_.add(Region{
            text("gap/{}/{}", graph_.nodes[gap.from].entry->name, gap.output), rect, {}, [&model = model_, &gap] {
                return explainOutput(model, gap.from, gap.output);
            }});
    }

    void drawCard(size_t position) {
        const Node& node = graph_.nodes[position];
        const Rect card = cards_[position];
        const Color hue = hueOf(node.entry->name);
        const Color border = model_.colorOf(
            [&](const GraphFinding& finding) { return finding.node == position && !finding.output; }, hue);
        picture_.add(Box{.rect = card, .fill = Role::Panel, .radius = 5});
        picture_.add(Box{.rect = {card.x, card.y, card.width, kTitleHeight}, .fill = hue.soft(), .radius = 5});
        picture_.add(Box{.rect = card, .border = border, .radius = 5, .borderWidth = border == hue ? 1.0F : 2.5F});
        const Rect title{card.x + kCardPadding, card.y, card.width - 2 * kCardPadding, kTitleHeight};
        const float tagWidth = graph_.isEntry(position) ? textWidth("entry", Font::Small) + 4 : 0;
        picture_.add(Label{{title.x, title.y, title.width - tagWidth, title.height}, node.id.label(), Font::Bold});
        if (tagWidth > 0)
            picture_.add(Label{title, "entry", Font::Small, Role::Text, Align::Right});
        Rect line{title.x, title.bottom() + 2, title.width, kFactHeight};
        for (const std::string& fact : factsOf(node)) {
            picture_.add(Label{line, fact, Font::Small, Role::DimText});
            line.y += kFactHeight;
        }
        picture_.add(Region{"node/" + node.entry->name, card, Subject::exported(node.entry->name),
                            [&model = model_, position] { return explainNode(model, position); }});
        for (size_t output = 0; output < node.outputs.size(); ++output)
            drawPort({position, output});
    }

    void drawPort(Port port) {
        const Node& node = graph_.nodes[port.first];
        const workgraph::Output& output = node.outputs[port.second];
        const Rect rect = portRect(port);
        const Color color = model_.colorOf(
            [&](const GraphFinding& finding) { return finding.node == port.first && finding.output == port.second; },
            Role::Text);
        const std::string most = text("max {}", output.maxRecords);
        const Rect inner = rect.inset(kCardPadding, 0);
        picture_.add(Line{{{rect.x, rect.y}, {rect.right(), rect.y}}});
        picture_.add(Label{{inner.x, inner.y, inner.width - textWidth(most, Font::Small) - 4, inner.height},
                           output.label(),
                           Font::Small,
                           color});
        picture_.add(Label{inner, most, Font::Small, Role::DimText, Align::Right});
        picture_.add(Region{text("output/{}/{}", node.entry->name, port.second), rect, {}, [&model = model_, port] {
                                return explainOutput(model, port.first, port.second);
                            }});
    }

    const Model& model_;
    const workgraph::Graph& graph_;
    const Counts& counts_;
    float left_ = 0;
    float cardWidth_ = 0;
    float gap_ = 0;
    std::vector<float> bottoms_;  ///< of each column
    std::vector<Rect> cards_;
    std::map<size_t, Rect> ghosts_;                     ///< by gap
    std::map<std::pair<Port, uint32_t>, Rect> tracks_;  ///< where an output's wires cross a column
    Picture picture_;
};

}  // namespace

Picture layOutNodes(const Model& model, const Counts& counts, Size room) {
    return NodesLayout(model, counts, room).layOut();
}

}  // namespace dxlens::ui::graph_view
