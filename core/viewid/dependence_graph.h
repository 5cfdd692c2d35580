#pragma once

#include "core/viewid/state.h"

namespace dxlens::viewid {

enum class Mode : uint8_t {
    Dxc,    ///< exactly what DXC computes
    Sound,  ///< that, and the real dependencies that DXC misses
    /// What DXC stores at the least. If a hull shader's control points depend on its patch-constant function's reads of
    /// control points, through a static variable, DXC's result varies from run to run, up to that of Mode::Dxc.
    DxcAtLeast,
};

/// How one thing depends on another. Read is the link from an instruction to the source that it reads.
enum class Link : uint8_t { Read, Data, Control, Memory };

/// The ways in which DXC overlooks a dependency.
enum class Gap : uint8_t {
    None,
    PhiChoice,      ///< a branch chooses between values that were computed before it
    StoreIndex,     ///< the row, vertex or primitive index of an output store
    EvaluatedRead,  ///< an input read through an eval op or attributeAtVertex
    RayQuery,       ///< the state behind a ray query's handle
    Call,           ///< arguments, pointer parameters and the conditions of call sites
    UavRoundTrip,   ///< a UAV that is written and read back
    Discard,        ///< discarded lanes leave the wave
    SeveralExits,   ///< a block from which more than one exit can be reached
    Topology,       ///< which primitives are emitted
};

using NodeIndex = uint32_t;

/// Points from a node to something that it depends on.
struct Edge {
    NodeIndex target = 0;
    Link link = Link::Data;
    Gap gap = Gap::None;
};

/// What depends on what in the code of an entry point. Beside instructions it has nodes for what many of them share,
/// such as the conditions of a block or the writers of a variable, which keeps it about as large as the code.
struct DependenceGraph {
    /// The first nodes stand for the sources: the input scalars, the patch-constant scalars, then SV_ViewID.
    static constexpr NodeIndex kViewIdNode = 2 * kMaxScalars;

    std::vector<std::vector<NodeIndex>> outputs;  ///< by output set and scalar, as in State
    NodeIndex topology = 0;                       ///< leads to the ops that emit primitives
    std::vector<ir::ValueId> instructions;        ///< by node; none for a node that is no instruction
    std::vector<uint32_t> firstEdges = {0};       ///< by node, and one more for the end
    std::vector<Edge> edges;

    size_t size() const { return instructions.size(); }
    ir::ValueId instructionAt(NodeIndex node) const { return instructions[node]; }
    llvm::ArrayRef<Edge> edgesOf(NodeIndex node) const {
        return {edges.data() + firstEdges[node], edges.data() + firstEdges[node + 1]};
    }
    static std::optional<Source> sourceAt(NodeIndex node);
    static NodeIndex nodeOf(Source source);
};

DependenceGraph buildDependenceGraph(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode);

}  // namespace dxlens::viewid
