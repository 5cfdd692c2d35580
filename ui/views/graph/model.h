#pragma once

#include "core/run/result.h"
#include "core/workgraph/rules.h"
#include "ui/picture/picture.h"

namespace dxlens::ui::graph_view {

struct Model {
    workgraph::Graph graph;
    workgraph::Depths depths;
    std::vector<workgraph::GraphFinding> findings;

    /// The colour of the worst finding that passes the test; `fine` if none does.
    Color colorOf(llvm::function_ref<bool(const workgraph::GraphFinding&)> isAbout, Color fine) const;
    Color colorOfEdge(size_t edge) const;
    /// "5 nodes and 5 edges, 6 deep; records enter at Classify."
    std::string sentence() const;
};

/// How many records took each edge in a run; nothing for an edge that was not part of it.
using Counts = std::vector<std::optional<uint64_t>>;
Counts countsOf(const Model& model, const run::RunResult* run);

inline constexpr std::string_view kEdgeSubject = "graph-edge";

/// "12 B" or "empty".
std::string sizeLabel(const workgraph::RecordType& record);
/// "4×4×1".
std::string gridLabel(workgraph::Grid grid);

Explanation explainNode(const Model& model, size_t node);
Explanation explainOutput(const Model& model, size_t node, size_t output);
Explanation explainEdge(const Model& model, size_t edge, std::optional<uint64_t> count);

/// The nodes in columns, by their depth.
Picture layOutNodes(const Model& model, const Counts& counts, Size room);
/// An edge's record as its producer writes it, above the same as its consumer reads it.
Picture layOutEnds(const Model& model, size_t edge, float width);
inline constexpr float kEndsHeight = 132;

}  // namespace dxlens::ui::graph_view
