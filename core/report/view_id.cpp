#include "core/dxil/source_map.h"
#include "core/report/plain_text.h"
#include "core/report/sections.h"
#include "core/signature/conservative.h"
#include "core/viewid/misses.h"
#include "core/viewid/names.h"
#include "core/viewid/serialized.h"
#include "core/viewid/state_text.h"
#include "core/viewid/storage.h"
#include "core/viewid/trace.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using viewid::Analysis;
using viewid::Mode;
using viewid::OutputSet;
using viewid::ScalarSet;
using viewid::Source;
using viewid::Sources;
using viewid::State;

std::vector<viewid::Storage> ownStorage(const dxil::EntryPoint& entry, const State& state) {
    return viewid::propagateViews(std::array{viewid::StageState{&entry, &state}}).storage;
}

Json missesJson(const dxil::EntryPoint& entry, const State& state, const Analysis& sound) {
    Json misses = Json::array();
    for (const viewid::Miss& miss : viewid::findMisses(entry, state, sound)) {
        const OutputSet& set = state.outputs[miss.set];
        misses.push_back({{"outputs", viewid::scalarNames(entry.signature(set.signature), set.stream, miss.outputs)},
                          {"sources", viewid::sourceNames(entry, miss.sources)},
                          {"gap", viewid::nameOf(miss.gap)}});
    }
    return misses;
}

Json storageJson(const dxil::EntryPoint& entry, const State& state) {
    Json items = Json::array();
    for (const viewid::Storage& storage : ownStorage(entry, state))
        items.push_back({{"name", viewid::titleOf(storage, entry.stage)},
                         {"unit", storage.unit()},
                         {"limit", storage.capacity},
                         {"needed", storage.needed}});
    return items;
}

Sources sourcesOf(const OutputSet& set, const ScalarSet& outputs) {
    Sources sources;
    for (size_t scalar = 0; scalar < set.scalars.size(); ++scalar)
        if (outputs[scalar])
            sources |= set.scalars[scalar];
    return sources;
}

std::vector<Row> dependencyRows(const dxil::EntryPoint& entry, const State& state) {
    std::vector<Row> rows;
    for (const OutputSet& set : state.outputs) {
        const std::string suffix = state.outputs.size() > 1 ? text(" ({})", viewid::titleOf(state, set)) : "";
        for (const dxil::SignatureElement& element : entry.signature(set.signature))
            if (element.isAllocated() && element.stream == set.stream)
                rows.push_back(
                    {element.displayName() + suffix, "<-",
                     viewid::joinedOrNothing(viewid::sourceNames(entry, sourcesOf(set, viewid::scalarsOf(element))))});
    }
    return rows;
}

Explanation explainChain(const dxil::Shader& shader, std::string title, const viewid::Chain& chain) {
    Explanation explanation{.title = std::move(title)};
    for (const viewid::TraceStep& step : traceOf(shader, ir::Printer(shader.module), dxil::mapSources(shader), chain))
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

void addViewId(Json& json, const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    if (!viewid::hasState(shader, entry) || shader.obscuringInstruction())
        return;
    Json& section = json["view_id"] = objectWithRoom(8);
    section["conservative"] = signature::conservativeState(shader, entry);
    if (!viewid::canAnalyze(shader))
        return;
    const Analysis sound(shader, entry, Mode::Sound);
    const State state = sound.stateWithoutGaps();
    section["computed"] = viewid::toMetadataWords(state);
    section["stored"] = shader.storedViewIdState ? Json(*shader.storedViewIdState) : Json();
    section["sound"] = viewid::toMetadataWords(sound.state());
    section["missed"] = missesJson(entry, state, sound);
    section["storage"] = storageJson(entry, state);
}

std::string viewIdText(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    if (!viewid::canAnalyze(shader))
        return {};
    const Analysis sound(shader, entry, Mode::Sound);
    const State state = sound.stateWithoutGaps();
    std::string lines = "Dependencies\n" + table(dependencyRows(entry, state));
    for (const viewid::Miss& miss : viewid::findMisses(entry, state, sound))
        lines += text("  {}\n", viewid::describe(entry, state, miss));
    if (!state.usesViewId)
        return lines;
    for (const viewid::Storage& storage : ownStorage(entry, state))
        lines += text("  {}: 1 to 4 views need {}, {}, {} and {} of {} {}\n", viewid::titleOf(storage, entry.stage),
                      storage.needed[0], storage.needed[1], storage.needed[2], storage.needed[3], storage.capacity,
                      storage.unit());
    return lines + '\n' + llvm::StringRef(viewid::dumpText(state)).drop_back().str();
}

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

}  // namespace dxlens::report
