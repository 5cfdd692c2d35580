#include "core/urb/chain.h"

#include "core/dxil/calls.h"
#include "core/dxil/stages.h"
#include "core/urb/genisa.h"
#include "core/urb/lowering.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::urb {
namespace {

using dxil::SignatureKind;
using dxil::Stage;

bool comesFromGenIsa(const ChainStage& stage) {
    return stage.source.shader->form == dxil::Form::GenIsa;
}

/// The signature that describes a VS or DS entry.
struct VertexSource {
    const ChainStage* stage = nullptr;
    SignatureKind kind = SignatureKind::Output;

    const dxil::Signature& signature() const { return stage->source.entry->signature(kind); }
};

/// The writer's outputs, else the reader's inputs.
VertexSource vertexSourceOf(const Chain& chain, EntryKind kind) {
    if (const ChainStage* writer = chain.find(kind == EntryKind::Vertex ? Stage::Vertex : Stage::Domain))
        return {writer, SignatureKind::Output};
    const bool feedsGeometry = (kind == EntryKind::Domain) == chain.layout.isTessellated;
    if (feedsGeometry)
        return {chain.find(Stage::Geometry), SignatureKind::Input};
    return {kind == EntryKind::Vertex ? chain.find(Stage::Hull) : nullptr, SignatureKind::Input};
}

VertexLayout layOutVertex(const VertexSource& source) {
    if (!source.stage)
        return {};
    VertexLayout layout = vertexLayoutOf(source.signature());
    if (comesFromGenIsa(*source.stage))
        layout.headerSlots = genIsaSettings(source.stage->source.shader->module).headerSlots;
    return layout;
}

const ChainStage* hullEntrySource(const Chain& chain) {
    const ChainStage* hull = chain.find(Stage::Hull);
    return hull ? hull : chain.find(Stage::Domain);
}

HullLayout layOutHull(const ChainStage& stage, const Options& options) {
    const dxil::EntryPoint& entry = *stage.source.entry;
    const dxil::TessellationState& state = entry.tessellation;
    const bool isHull = entry.stage == Stage::Hull;
    HullLayout layout{.domain = state.domain,
                      .inputPoints = isHull ? state.inputControlPoints : 0,
                      .outputPoints = isHull ? state.outputControlPoints : state.inputControlPoints,
                      .inputAttributes = isHull ? attributeCount(entry.inputs()) : 0,
                      .pointAttributes = attributeCount(entry.signature(controlPointSignature(entry))),
                      .patchAttributes = attributeCount(entry.patchConstants()),
                      .factors = options.factors};
    layout.dispatch = options.dispatch.value_or(comesFromGenIsa(stage)
                                                    ? genIsaSettings(stage.source.shader->module).dispatch
                                                    : chooseDispatchMode(options.platform, layout, stage.hasBarrier()));
    return layout;
}

GeometryLayout layOutGeometry(const StageSource& source, uint32_t inputHeaderSlots) {
    const dxil::GeometryState& state = source.entry->geometry;
    const ir::Module& module = source.shader->module;
    const auto cutsStrips = [&](ir::FunctionId function) {
        return llvm::any_of(module.instructions(function),
                            [&](ir::ValueId id) { return dxil::OpCall(module, id).has(dxil::kCutsStrip); });
    };
    return {.input = {inputHeaderSlots, attributeCount(source.entry->inputs())},
            .output = vertexLayoutOf(source.entry->outputs()),
            .inputVertices = dxil::vertexCount(state.input),
            .maxVertices = state.maxVertices,
            .hasStreams = state.activeStreams > 1,
            .hasCuts = state.topology != dxil::OutputTopology::PointList &&
                       llvm::any_of(dxil::functionsOf(*source.shader, *source.entry), cutsStrips)};
}

void layOut(Chain& chain) {
    ChainLayout& layout = chain.layout;
    if (const ChainStage* source = hullEntrySource(chain)) {
        layout.isTessellated = true;
        layout.hull = layOutHull(*source, chain.options);
    }
    layout.vertex = layOutVertex(vertexSourceOf(chain, EntryKind::Vertex));
    layout.vertex.headerSlots = chain.options.headerSlots.value_or(layout.vertex.headerSlots);
    layout.domain = layOutVertex(vertexSourceOf(chain, EntryKind::Domain));
    if (const ChainStage* geometry = chain.find(Stage::Geometry))
        layout.geometry =
            layOutGeometry(geometry->source, (layout.isTessellated ? layout.domain : layout.vertex).headerSlots);
}

/// Up to the highest slot that the stage writes; 0 if it writes none.
uint32_t outputLength(const ChainStage& stage) {
    int64_t end = 0;
    for (const Message& message : stage.messages)
        if (message.isWrite())
            end = std::max(end, message.footprints.front().lastSlot() + 1);
    return roundUpToPair(static_cast<uint32_t>(end));
}

void addEntries(Chain& chain) {
    const auto add = [&](const ChainStage* source, Entry entry) {
        entry.source = source - chain.stages.data();
        chain.entries.push_back(std::move(entry));
    };
    const auto addVertexEntry = [&](EntryKind kind, const VertexLayout& layout) {
        const VertexSource source = vertexSourceOf(chain, kind);
        if (!source.stage)
            return;
        const uint32_t written = source.kind == SignatureKind::Output ? outputLength(*source.stage) : 0;
        add(source.stage,
            vertexEntry(kind, *source.stage->source.entry, source.kind, layout, written ? written : layout.slots()));
    };
    addVertexEntry(EntryKind::Vertex, chain.layout.vertex);
    if (const ChainStage* source = hullEntrySource(chain))
        add(source, hullEntry(*source->source.entry, chain.layout.hull));
    addVertexEntry(EntryKind::Domain, chain.layout.domain);
    if (const ChainStage* source = chain.find(Stage::Geometry))
        add(source, geometryEntry(*source->source.entry, chain.layout.geometry));
}

}  // namespace

bool ChainStage::hasBarrier() const {
    return stage() == Stage::Hull && std::ranges::count(accesses, Target::Boundary, &Access::target) > 0;
}

const ChainStage* Chain::find(Stage stage) const {
    const auto found = std::ranges::find(stages, stage, &ChainStage::stage);
    return found == stages.end() ? nullptr : &*found;
}

const Entry* Chain::find(EntryKind kind) const {
    const auto found = std::ranges::find(entries, kind, &Entry::kind);
    return found == entries.end() ? nullptr : &*found;
}

bool Chain::isModel() const {
    return !std::ranges::all_of(stages, comesFromGenIsa) || layout.hull.factors != FactorOrder::Legacy;
}

bool usesUrb(Stage stage) {
    return dxil::isVertexPath(stage);
}

Chain analyzeChain(std::span<const StageSource> sources, const Options& options) {
    Chain chain{.options = options};
    for (const Stage wanted : dxil::kGraphicsStages) {
        const auto source = std::ranges::find(sources, wanted, [](const StageSource& one) { return one.entry->stage; });
        if (source == sources.end() || !usesUrb(wanted))
            continue;
        ChainStage& stage = chain.stages.emplace_back(ChainStage{*source});
        stage.accesses =
            comesFromGenIsa(stage) ? genIsaAccesses(*source->shader) : dxilAccesses(*source->shader, *source->entry);
    }
    layOut(chain);
    chain.findings = findMismatches(chain);
    for (ChainStage& stage : chain.stages) {
        Lowering lowering = lowerAccesses(stage.stage(), stage.accesses, chain.layout, options.padsFactors);
        stage.messages = std::move(lowering.messages);
        stage.merged = mergeMessages(stage.messages);
        for (Finding& finding : lowering.findings) {
            finding.file = stage.source.shader->path;
            chain.findings.push_back(std::move(finding));
        }
    }
    addEntries(chain);
    chain.advice = adviseOn(chain);
    return chain;
}

Chain analyzeChain(std::span<const dxil::ShaderPtr> shaders, const Options& options) {
    std::vector<StageSource> sources;
    for (const dxil::ShaderPtr& shader : shaders)
        for (const dxil::EntryPoint& entry : shader->entries)
            sources.push_back({shader.get(), &entry});
    return analyzeChain(sources, options);
}

}  // namespace dxlens::urb
