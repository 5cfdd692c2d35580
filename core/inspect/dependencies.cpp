#include "core/inspect/dependencies.h"
#include "core/dxil/debug_module.h"

#include "core/dxil/source_map.h"
#include "core/viewid/misses.h"
#include "core/viewid/names.h"
#include "core/viewid/trace.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::inspect {
namespace {

using viewid::Analysis;
using viewid::Mode;
using viewid::OutputSet;
using viewid::ScalarSet;
using viewid::Source;
using viewid::State;

Explanation explainChain(const dxil::Shader& shader, std::string title, const viewid::Chain& chain) {
    Explanation explanation{.title = std::move(title)};
    for (const viewid::TraceStep& step : traceOf(shader, ir::Printer(shader.module), dxil::findSources(shader), chain))
        explanation.facts.push_back(
            {std::string(viewid::nameOf(step.link)),
             step.source ? text("{}  ({}:{})", step.text, step.source.file, step.source.line) : step.text});
    return explanation;
}

std::vector<Explanation> explainOutput(const dxil::Shader& shader, const dxil::EntryPoint& entry,
                                       const Analysis& analysis, uint32_t setIndex,
                                       const dxil::SignatureElement& element) {
    const State& state = analysis.state();
    const OutputSet& set = state.outputs[setIndex];
    const ScalarSet scalars = viewid::scalarsOf(element);
    std::vector<Explanation> explanations = {{.title = text("What {} depends on", element.displayName())}};
    std::optional<uint32_t> perViewScalar;
    for (uint32_t scalar = 0; scalar < set.scalars.size(); ++scalar) {
        if (!scalars[scalar])
            continue;
        explanations.front().facts.push_back(
            {viewid::outputName(entry, set, scalar),
             viewid::joinedOrNothing(viewid::sourceNames(entry, set.scalars[scalar]))});
        if (!perViewScalar && set.scalars[scalar].viewId)
            perViewScalar = scalar;
    }

    if (perViewScalar)
        explanations.push_back(
            explainChain(shader, text("How SV_ViewID reaches {}", viewid::outputName(entry, set, *perViewScalar)),
                         analysis.chain({setIndex, *perViewScalar})));
    for (const viewid::Miss& miss : viewid::findMisses(entry, state, Analysis(shader, entry, Mode::Sound))) {
        if (miss.set != setIndex || (miss.outputs & scalars).none())
            continue;
        explanations.push_back(explainChain(shader, "A dependency that DXC misses", miss.chain));
        explanations.back().reasons.push_back(viewid::describe(entry, state, miss));
    }
    return explanations;
}

Explanation explainInput(const dxil::EntryPoint& entry, const State& state, Source::Kind kind,
                         const dxil::SignatureElement& element) {
    Explanation explanation{.title = text("What depends on {}", element.displayName())};
    const ScalarSet scalars = viewid::scalarsOf(element);
    for (uint32_t scalar = 0; scalar < viewid::kMaxScalars; ++scalar) {
        if (!scalars[scalar])
            continue;
        const Source source{kind, scalar};
        explanation.facts.push_back(
            {viewid::sourceName(entry, source), viewid::joinedOrNothing(viewid::dependentNames(entry, state, source))});
    }
    return explanation;
}

}  // namespace

std::vector<Explanation> explainDependencies(const dxil::Shader& shader, const dxil::EntryPoint& entry,
                                             dxil::SignatureKind kind, uint32_t element) {
    const dxil::SignatureElement& wanted = entry.signature(kind)[element];
    if (!viewid::canAnalyze(shader) || !wanted.isAllocated())
        return {};
    const Analysis analysis(shader, entry, Mode::Dxc);
    for (const auto [index, set] : llvm::enumerate(analysis.state().outputs))
        if (set.signature == kind && set.stream == wanted.stream)
            return explainOutput(shader, entry, analysis, static_cast<uint32_t>(index), wanted);
    const bool isInput = kind == dxil::SignatureKind::Input;
    return {explainInput(entry, analysis.state(), isInput ? Source::Kind::Input : Source::Kind::PatchConstant, wanted)};
}

Explanation explainViewId(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const Source viewId;
    const std::vector<std::string> recorded = dependentNames(entry, viewid::computeState(shader, entry), viewId);
    Explanation explanation = {"What depends on SV_ViewID", {{"outputs", viewid::joinedOrNothing(recorded)}}};
    const Analysis sound(shader, entry, Mode::Sound);
    if (const std::vector<std::string> actual = dependentNames(entry, sound.state(), viewId); actual != recorded)
        explanation.facts.push_back({"with those that DXC misses", viewid::joinedOrNothing(actual)});
    if (!shader.has(dxil::ShaderFlag::ViewId))
        explanation.reasons.emplace_back("The shader never reads it.");
    if (!sound.topologyChain().empty())
        explanation.reasons.emplace_back("It also decides which primitives the shader emits.");
    if (!recorded.empty())
        explanation.reasons.emplace_back("Explain one of these outputs to see the instructions that lead to it.");
    return explanation;
}

}  // namespace dxlens::inspect
