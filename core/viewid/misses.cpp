#include "core/viewid/misses.h"

#include "core/viewid/names.h"

#include <llvm/ADT/STLExtras.h>
#include <map>
#include <tuple>

namespace dxlens::viewid {

std::vector<Miss> findMisses(const dxil::EntryPoint& entry, const State& reported, const Analysis& sound) {
    std::vector<Miss> misses;
    std::map<std::tuple<uint32_t, uint32_t, bool>, size_t> positions;
    for (const Cell& cell : cellsBeyond(sound.state(), reported)) {
        const OutputSet& set = sound.state().outputs[cell.set];
        const dxil::Signature& signature = entry.signature(set.signature);
        const uint32_t element = *elementAt(signature, set.stream, cell.output);
        const auto [position, isNew] =
            positions.try_emplace({cell.set, element, cell.source.kind == Source::Kind::ViewId}, misses.size());
        if (isNew) {
            Chain chain = sound.chain(cell);
            misses.push_back({.set = cell.set,
                              .semantic = signature[element].displayName(),
                              .gap = gapOf(chain),
                              .chain = std::move(chain)});
        }
        misses[position->second].outputs.set(cell.output);
        misses[position->second].sources.add(cell.source);
    }

    // Once any output is marked, a driver has to run the shader for each view anyway.
    if (llvm::none_of(reported.outputs, [](const OutputSet& set) { return set.viewIdMask().any(); }))
        if (Chain chain = sound.topologyChain(); !chain.empty())
            misses.push_back({.sources = {.viewId = true}, .gap = Gap::Topology, .chain = std::move(chain)});
    return misses;
}

std::string describe(const dxil::EntryPoint& entry, const State& state, const Miss& miss) {
    const OutputSet& set = state.outputs[miss.set];
    std::vector<std::string> outputs = scalarNames(entry.signature(set.signature), set.stream, miss.outputs);
    if (outputs.empty())
        outputs.emplace_back("The topology");
    return text("{} {} on {}, but the ViewID state does not say so: {}.", listed(outputs),
                outputs.size() == 1 ? "depends" : "depend", listed(sourceNames(entry, miss.sources)),
                describe(miss.gap));
}

Gap gapOf(const Chain& chain) {
    const auto step = llvm::find_if(chain, [](const Step& link) { return link.gap != Gap::None; });
    return step == chain.end() ? Gap::None : step->gap;
}

}  // namespace dxlens::viewid
