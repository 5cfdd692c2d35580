#include "core/viewid/state_text.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::viewid {
namespace {

using dxil::Stage;

std::string braced(const std::vector<std::string>& items) {
    return "{ " + llvm::join(items, ", ") + " }";
}

std::string setText(const ScalarSet& scalars) {
    std::vector<std::string> items;
    for (uint32_t scalar = 0; scalar < kMaxScalars; ++scalar)
        if (scalars[scalar])
            items.push_back(std::to_string(scalar));
    return braced(items);
}

std::string setName(const State& state, const OutputSet& set) {
    if (set.signature == dxil::SignatureKind::PatchConstant)
        return state.stage == Stage::Mesh ? "Primitive Outputs" : "PCOutputs";
    if (state.stage == Stage::Geometry)
        return text("Outputs for Stream{}", set.stream);
    return state.stage == Stage::Mesh ? "Vertex Outputs" : "Outputs";
}

std::string countsLine(const State& state) {
    std::vector<std::string> counts;
    for (const OutputSet& set : state.outputs)
        counts.push_back(std::to_string(set.scalars.size()));
    if (state.stage == Stage::Mesh)
        return text("Number of inputs: {}, vertex outputs: {}, primitive outputs: {}", state.inputCount, counts[0],
                    counts[1]);
    return text("Number of inputs: {}, outputs: {}, patchconst: {}", state.inputCount,
                state.stage == Stage::Geometry ? braced(counts) : counts[0],
                state.stage == Stage::Hull ? counts[1] : std::to_string(state.patchConstantInputCount));
}

std::string tableText(const State& state, const OutputSet& set, std::string_view sourceName,
                      ScalarSet Sources::* sources) {
    std::string lines = text("{} contributing to computation of {}:\n", sourceName, setName(state, set));
    for (size_t output = 0; output < set.scalars.size(); ++output)
        if (const ScalarSet& inputs = set.scalars[output].*sources; inputs.any())
            lines += text("output {} depends on inputs: {}\n", output, setText(inputs));
    return lines;
}

}  // namespace

std::string dumpText(const State& state) {
    std::string masks;
    std::string tables;
    for (const OutputSet& set : state.outputs) {
        masks += text("{} dependent on ViewId: {}\n", setName(state, set), setText(set.viewIdMask()));
        tables += tableText(state, set, "Inputs", &Sources::inputs);
    }
    if (state.stage == Stage::Domain)
        tables += tableText(state, state.outputs.front(), "PCInputs", &Sources::patchConstants);
    return text("ViewId state: \n{}\n{}{}\n", countsLine(state), masks, tables);
}

}  // namespace dxlens::viewid
