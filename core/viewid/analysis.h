#pragma once

#include "core/viewid/dependence_graph.h"

namespace dxlens::viewid {

/// One instruction of a chain.
struct Step {
    ir::ValueId instruction;
    Link link = Link::Data;  ///< how it depends on the step before, or on the source
    Gap gap = Gap::None;     ///< why DXC does not see that link
    friend bool operator==(const Step&, const Step&) = default;
};

/// From the instruction that reads a source to the one that stores an output.
using Chain = std::vector<Step>;

/// The state of an entry point, computed from its code, and the reasons behind it. It keeps no reference to the shader.
class Analysis {
public:
    Analysis(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode);

    const State& state() const { return state_; }
    /// The state of Mode::Dxc. A sound analysis holds that graph too, which spares building a second one.
    State stateWithoutGaps() const;
    /// A shortest chain; empty if the state lacks the cell.
    Chain chain(const Cell& cell) const;
    /// How SV_ViewID decides which primitives a geometry or mesh shader emits, for which a state has no bit. Empty if
    /// it does not, and in Mode::Dxc.
    Chain topologyChain() const;

private:
    Chain shortestChain(NodeIndex start, Source source) const;

    State state_;
    DependenceGraph graph_;
};

/// Whether the shader has a state and DXIL code to compute it from.
bool canAnalyze(const dxil::Shader& shader);

/// With Mode::Dxc, what belongs in `dx.viewIdState` and PSV0. The shader's ViewID flag must be up to date.
State computeState(const dxil::Shader& shader, const dxil::EntryPoint& entry, Mode mode = Mode::Dxc);

}  // namespace dxlens::viewid
