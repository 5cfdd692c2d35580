#include "core/pipeline/check.h"
#include "core/pipeline/checks.h"
#include "core/viewid/misses.h"
#include "core/viewid/names.h"
#include "core/viewid/storage.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

using dxil::Shader;
using dxil::Stage;
using viewid::Storage;

Finding overflow(const Storage& storage, const Shader& shader, uint32_t views) {
    std::string message =
        text("At {}, {} would take {} of {} {}", counted(views, "view"), titleOf(storage, shader.stage),
             storage.needed[views - 1], storage.capacity, storage.unit());
    if (storage.limit == Storage::Limit::MeshBytes)
        message += " on view-instancing tier 3";
    message += text(": {} in {} are stored once for each view, beside {}.", counted(storage.perViewScalars, "scalar"),
                    storage.perViewSemantics.empty() ? "no semantic" : listed(storage.perViewSemantics),
                    counted(storage.sharedScalars, "shared one"));

    uint32_t fitting = views - 1;
    while (fitting > 1 && !storage.fits(fitting))
        --fitting;
    return {.rule = storage.limit == Storage::Limit::MeshBytes ? "view-mesh-storage" : "view-storage",
            .file = shader.path,
            .message = std::move(message),
            .fix =
                text("Draw at most {} at once, or pass fewer values that depend on SV_ViewID: a later stage can read "
                     "SV_ViewID and compute them itself.",
                     counted(fitting, "view")),
            .subject = storage.perViewSemantics.empty() ? "" : storage.perViewSemantics.front()};
}

Finding mismatched(const viewid::Mismatch& mismatch, const Shader& producer, const Shader& consumer) {
    return {.rule = "view-signature",
            .file = consumer.path,
            .message = text("With several views D3D12 pairs elements by their place in the list, where the {} shader's "
                            "{} meets the {} shader's {}, which differs in size, register or system value.",
                            nameOf(producer.stage), mismatch.produced.displayName(), nameOf(consumer.stage),
                            mismatch.consumed.displayName()),
            .fix = "Declare the same elements in the same order in both stages, and put generated values such as "
                   "SV_IsFrontFace after all of them.",
            .subject = mismatch.consumed.displayName(),
            .otherFile = producer.path};
}

/// A phi has no line of its own, so the last one on the way to the missed link stands in.
void blameMissedLink(Diagnostic& warning) {
    for (const viewid::TraceStep& step : warning.trace) {
        warning.instruction = step.instruction;
        if (step.source)
            warning.source = step.source;
        if (step.gap != viewid::Gap::None)
            return;
    }
}

}  // namespace

Findings checkViewInstancing(Shaders shaders, const Settings& settings) {
    if (settings.views <= 1)
        return {};
    std::vector<const Shader*> stages;
    std::vector<viewid::StageState> states;
    for (const ShaderFacts* facts : shaders) {
        if (viewid::hasState(facts->shader())) {
            stages.push_back(&facts->shader());
            states.push_back({&facts->shader().entry(), &facts->viewIdState()});
        }
    }
    const viewid::Instancing instancing = viewid::propagateViews(states, rasterizedStreamOf(stages, settings));

    Findings findings;
    for (const viewid::Mismatch& mismatch : instancing.mismatches)
        findings.push_back(mismatched(mismatch, *stages[mismatch.consumer - 1], *stages[mismatch.consumer]));
    for (const Storage& storage : instancing.storage) {
        if (storage.fits(settings.views))
            continue;
        findings.push_back(overflow(storage, *stages[storage.stage], settings.views));
        if (storage.isInput)
            findings.back().otherFile = stages[storage.stage - 1]->path;
    }
    const auto hull = llvm::find_if(stages, [](const Shader* shader) { return shader->stage == Stage::Hull; });
    if (!instancing.perViewTessFactors.empty())
        findings.push_back({.severity = Severity::Warning,
                            .rule = "view-tess-factor",
                            .file = (*hull)->path,
                            .message = text("The view decides {}, so each view is tessellated anew.",
                                            listed(instancing.perViewTessFactors)),
                            .fix = "Compute the factors from a point that all views share, such as the middle eye.",
                            .subject = instancing.perViewTessFactors.front()});
    return findings;
}

Findings checkViewIdSlot(const Shader& shader) {
    if (shader.stage != Stage::Pixel || !shader.has(dxil::ShaderFlag::ViewId))
        return {};
    std::bitset<dxil::kSignatureRows> usedRows;
    for (const dxil::SignatureElement& element : shader.entry().inputs())
        for (uint32_t row = 0; row < element.rows && element.isAllocated(); ++row)
            usedRows.set(element.startRow + row);
    if (!usedRows.all())
        return {};
    return {{.rule = "view-id-slot",
             .file = shader.path,
             .message = "The pixel shader reads SV_ViewID, which needs an input row of its own, but all 32 are in use.",
             .fix = "Remove or pack inputs until one row is empty.",
             .subject = "SV_ViewID"}};
}

std::vector<Diagnostic> findMissedDependencies(const ShaderFacts& facts) {
    const Shader& shader = facts.shader();
    if (!viewid::canAnalyze(shader))
        return {};
    const dxil::EntryPoint& entry = shader.entry();
    const viewid::State& state = facts.viewIdState();
    const std::vector<viewid::Miss> misses =
        findMisses(entry, state, viewid::Analysis(shader, entry, viewid::Mode::Sound));
    if (misses.empty())
        return {};

    const ir::Printer printer(shader.module);
    std::vector<Diagnostic> warnings;
    for (const viewid::Miss& miss : misses) {
        Diagnostic warning{{.severity = Severity::Warning,
                            .rule = miss.sources.viewId ? "view-missed" : "view-missed-input",
                            .file = shader.path,
                            .message = describe(entry, state, miss),
                            .fix = std::string(viewid::remedyFor(miss.gap)),
                            .subject = miss.semantic}};
        warning.trace = traceOf(shader, printer, facts.sources(), miss.chain);
        blameMissedLink(warning);
        warnings.push_back(std::move(warning));
    }
    return warnings;
}

}  // namespace dxlens::pipeline
