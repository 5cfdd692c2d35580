#include "core/workgraph/records.h"
#include "ui/views/graph/model.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui::graph_view {
namespace {

constexpr float kRulerHeight = 38;
constexpr float kCaptionHeight = 22;
constexpr float kWidestByte = 28;

struct End {
    std::string_view name;
    std::string_view verb;
    const workgraph::Node& node;
    const workgraph::RecordType& record;
};

Picture layOutEnd(const End& end, float byteWidth, float width) {
    const workgraph::RecordType& record = end.record;
    const std::string type = structNameOf(end.node, record);
    Picture picture;
    picture.add(Label{{0, 0, width, kCaptionHeight},
                      text("{} {} {}", end.node.id.label(), end.verb,
                           record.bytes == 0 ? "empty records"
                           : type.empty()    ? counted(record.bytes, "byte")
                                             : text("{}, {}", type, counted(record.bytes, "byte"))),
                      Font::Bold});
    const auto rectOf = [&](uint64_t offset, uint64_t bytes) {
        return Rect{static_cast<float>(offset) * byteWidth, kCaptionHeight, static_cast<float>(bytes) * byteWidth,
                    kRulerHeight};
    };
    if (record.bytes > 0 && !record.type)
        picture.addBlock(rectOf(0, record.bytes).inset(1), Role::Neutral, "never touched");
    uint64_t covered = record.type ? 0 : record.bytes;
    for (const workgraph::RecordMember& member : membersOf(end.node, record)) {
        if (member.offset > covered)
            picture.addPadding(rectOf(covered, member.offset - covered).inset(1));
        covered = member.offset + member.bytes;
        const bool isGrid = record.grid && record.grid->offset == member.offset;
        const Rect rect = rectOf(member.offset, member.bytes);
        picture.addBlock(rect.inset(1), isGrid ? Color(Role::Accent) : hueOf(end.node.entry->name),
                         isGrid ? "SV_DispatchGrid" : member.scalars, text("at {}", member.offset));
        picture.add(Region{text("{}/{}", end.name, member.offset), rect, {}, [member, isGrid] {
                               return Explanation{isGrid ? "SV_DispatchGrid" : "Member of the record",
                                                  {{"Type", member.scalars},
                                                   {"Offset", std::to_string(member.offset)},
                                                   {"Size", counted(member.bytes, "byte")}},
                                                  {"Records are packed like C structs."}};
                           }});
    }
    if (covered < record.bytes)
        picture.addPadding(rectOf(covered, record.bytes - covered).inset(1));
    return picture;
}

}  // namespace

Picture layOutEnds(const Model& model, size_t position, float width) {
    const workgraph::Graph& graph = model.graph;
    const workgraph::Edge& edge = graph.edges[position];
    const End sent{"sent", "sends", graph.nodes[edge.from], graph.outputOf(edge).record};
    const End taken{"taken", "takes", graph.nodes[edge.to], graph.nodes[edge.to].input.record};
    const float byteWidth =
        std::min(kWidestByte, width / static_cast<float>(std::max({sent.record.bytes, taken.record.bytes, 1U})));
    Picture picture = layOutEnd(sent, byteWidth, width);
    picture.add(layOutEnd(taken, byteWidth, width), {0, kCaptionHeight + kRulerHeight + 4});
    return picture;
}

}  // namespace dxlens::ui::graph_view
