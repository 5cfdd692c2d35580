#pragma once

#include "core/viewid/analysis.h"

namespace dxlens::viewid {

/// Dependencies of one output element that are real but absent from DXC's state: those on SV_ViewID, or those on
/// inputs.
struct Miss {
    uint32_t set = 0;
    std::string semantic;  ///< the element's name; empty, like `outputs`, if what is missed is the topology
    ScalarSet outputs;
    Sources sources;
    Gap gap = Gap::None;  ///< the first one in `chain`
    Chain chain;          ///< behind one of the missed cells
};

/// `reported` is DXC's state of the entry point, and `sound` its analysis in Mode::Sound.
std::vector<Miss> findMisses(const dxil::EntryPoint& entry, const State& reported, const Analysis& sound);

/// "COLOR.xy depends on SV_ViewID, but the ViewID state does not say so: DXC loses the condition of..."
std::string describe(const dxil::EntryPoint& entry, const State& state, const Miss& miss);

/// The first gap of a chain.
Gap gapOf(const Chain& chain);

}  // namespace dxlens::viewid
