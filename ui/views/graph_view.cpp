#include "ui/views/graph/model.h"
#include "ui/views/view.h"
#include "ui/views/views.h"
#include "ui/widgets/canvas.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

Expected<graph_view::Model> buildGraphModel(const Scene& scene, const NoOptions& /*options*/) {
    graph_view::Model model{workgraph::buildGraph(scene.shaders())};
    if (model.graph.nodes.empty())
        return failure("the pipeline has no work-graph node");
    model.depths = depthsOf(model.graph);
    model.findings = checkGraph(model.graph);
    return model;
}

class GraphView final : public ModelView<graph_view::Model> {
public:
    GraphView() : ModelView(buildGraphModel) {}

    bool appliesTo(const Scene& scene) const override { return workgraph::hasNodes(scene.shader()); }
    void enter(const Scene& /*scene*/) override { chosenEdge_.reset(); }

private:
    /// The last one that was selected, or else the first with a finding.
    size_t edgeToShow(const graph_view::Model& model, const Frame& frame) {
        if (frame.selected.isOther(graph_view::kEdgeSubject))
            chosenEdge_ = frame.selected.index;
        if (chosenEdge_ && *chosenEdge_ < model.graph.edges.size())
            return *chosenEdge_;
        const auto broken = llvm::find_if(model.findings, [](const auto& finding) { return finding.edge.has_value(); });
        return broken == model.findings.end() ? 0 : *broken->edge;
    }

    void draw(const graph_view::Model& model, const Frame& frame) override {
        using Mark = LegendItem::Mark;
        const bool hasRun = frame.lastRun && !frame.lastRun->flows.empty();
        const bool hasEdges = !model.graph.edges.empty();
        summary(model.sentence());
        legend({{Role::DimText, hasRun ? "edge, with the records of the last run" : "edge, with its record's size",
                 Mark::Line},
                {Role::DimText, "shared input, or absent node", Mark::DashedLine},
                {Role::Warning, "suspect", Mark::Line},
                {Role::Error, "broken", Mark::Line}});
        canvas(frame, "graph",
               [&](Size room) { return layOutNodes(model, countsOf(model, frame.lastRun.get()), room); },
               {.leaveBelow = hasEdges ? graph_view::kEndsHeight + 32 : 0,
                .revision = llvm::hash_value(frame.lastRun.get())});
        if (!hasEdges)
            return;
        const size_t edge = edgeToShow(model, frame);
        canvas(frame, "record", [&](Size room) { return layOutEnds(model, edge, room.width); }, {.revision = edge});
    }

    void drawDetails(const graph_view::Model& model, const Frame& frame) override {
        for (const workgraph::Node& node : model.graph.nodes) {
            if (frame.selected != Subject::exported(node.entry->name))
                continue;
            const auto library = llvm::find_if(
                frame.scene.shaders(), [&](const dxil::ShaderPtr& shader) { return shader.get() == node.library; });
            if (link("Show the code")) {
                frame.request(Activate{static_cast<size_t>(library - frame.scene.shaders().begin()),
                                       static_cast<size_t>(node.entry - node.library->entries.data())});
                frame.request(ShowView{"code"});
            }
            return;
        }
    }

    std::optional<size_t> chosenEdge_;
};

}  // namespace

std::unique_ptr<View> makeGraphView() {
    return std::make_unique<GraphView>();
}

}  // namespace dxlens::ui
