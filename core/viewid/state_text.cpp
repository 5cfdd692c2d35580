#include "core/viewid/state_text.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::viewid {
namespace {

using dxil::Stage;

/// The two forms differ in small ways.
enum class Dialect : uint8_t { Dump, Listing };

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

std::string setName(const State& state, const OutputSet& set, Dialect dialect) {
    const bool isDump = dialect == Dialect::Dump;
    if (set.signature == dxil::SignatureKind::PatchConstant)
        return state.stage == Stage::Mesh ? "Primitive Outputs" : "PCOutputs";
    if (state.stage == Stage::Geometry)
        return text("Outputs for Stream{}{}", isDump ? "" : " ", set.stream);
    return state.stage == Stage::Mesh && isDump ? "Vertex Outputs" : "Outputs";
}

std::string countsLine(const State& state, Dialect dialect) {
    const bool isDump = dialect == Dialect::Dump;
    std::vector<std::string> counts;
    for (const OutputSet& set : state.outputs)
        counts.push_back(std::to_string(set.scalars.size()));

    std::string line = text("Number of inputs: {}, ", state.inputCount);
    if (state.stage == Stage::Mesh)
        return line + text("{}outputs: {}, primitive outputs: {}", isDump ? "vertex " : "", counts[0], counts[1]);
    if (state.stage == Stage::Geometry)
        line += (isDump ? "outputs: " : "outputs per stream: ") + braced(counts);
    else
        line += "outputs: " + counts[0];
    if (state.stage == Stage::Hull)
        line += ", patchconst: " + counts[1];
    else if (isDump || state.stage == Stage::Domain)
        line += text(", patchconst: {}", state.patchConstantInputCount);
    return line;
}

std::string body(const State& state, Dialect dialect) {
    const std::string_view prefix = dialect == Dialect::Dump ? "" : "; ";
    const std::string_view indent = dialect == Dialect::Dump ? "" : ";   ";
    const auto table = [&](const OutputSet& set, std::string_view sourceName, ScalarSet Sources::* sources) {
        std::string lines =
            text("{}{} contributing to computation of {}:\n", prefix, sourceName, setName(state, set, dialect));
        for (size_t output = 0; output < set.scalars.size(); ++output)
            if (const ScalarSet& inputs = set.scalars[output].*sources; inputs.any())
                lines += text("{}output {} depends on inputs: {}\n", indent, output, setText(inputs));
        return lines;
    };

    std::string masks;
    std::string tables;
    for (const OutputSet& set : state.outputs) {
        if (dialect == Dialect::Listing && state.stage == Stage::Geometry && set.scalars.empty())
            continue;
        masks +=
            text("{}{} dependent on ViewId: {}\n", prefix, setName(state, set, dialect), setText(set.viewIdMask()));
        tables += table(set, "Inputs", &Sources::inputs);
    }
    if (state.stage == Stage::Domain)
        tables += table(state.outputs.front(), "PCInputs", &Sources::patchConstants);
    return text("{}{}\n{}{}", prefix, countsLine(state, dialect), masks, tables);
}

}  // namespace

std::string dumpText(const State& state) {
    return "ViewId state: \n" + body(state, Dialect::Dump) + '\n';
}

std::string listingText(const State& state) {
    return ";\n; ViewId state:\n;\n" + body(state, Dialect::Listing) + ";\n";
}

}  // namespace dxlens::viewid
