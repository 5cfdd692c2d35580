#include "core/inspect/inspection.h"

#include "core/rootsig/embedded.h"
#include "core/signature/conservative.h"
#include "core/signature/llvm_form.h"

namespace dxlens::inspect {
namespace {

Dependencies dependenciesOf(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const viewid::Analysis sound(shader, entry, viewid::Mode::Sound);
    Dependencies result = {.dxc = sound.stateWithoutGaps(), .sound = sound.state()};
    result.misses = viewid::findMisses(entry, result.dxc, sound);
    result.storage = viewid::propagateViews(std::array{viewid::StageState{&entry, &result.dxc}}).storage;
    return result;
}

EntryInspection inspectEntry(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    EntryInspection result = {.entry = &entry};
    if (dxil::isRayTracing(entry.stage) || entry.stage == dxil::Stage::Node)
        return result;
    result.signatures = signature::analyzeSignatures(shader, entry);
    if (shader.form == dxil::Form::LlvmSignatures)
        result.llvmForm = entry.record ? LlvmForm{.emitted = signature::emitLlvmForm(shader, entry)}
                                       : LlvmForm{.brokenRule = signature::checkLlvmForm(shader)};
    if (viewid::hasState(shader, entry) && !shader.obscuringInstruction())
        result.conservativeState = signature::conservativeState(shader, entry);
    if (viewid::canAnalyze(shader))
        result.dependencies = dependenciesOf(shader, entry);
    if (urb::usesUrb(entry.stage)) {
        const urb::StageSource source{&shader, &entry};
        result.urb = urb::analyzeChain({&source, 1});
    }
    return result;
}

LibraryInspection inspectLibrary(raytracing::StateObject state) {
    LibraryInspection result = {.state = std::move(state)};
    result.records = listRecords(result.state);
    result.stack = analyzeStack(result.state);
    if (!result.stack.shaders.empty())
        result.pipelineStackBytes = pipelineStack(result.stack.shaders, result.stack.recursionDepth).totalBytes;
    return result;
}

}  // namespace

Expected<Inspection> inspectShader(const dxil::Shader& shader, const raytracing::ApplicationState& application) {
    Inspection result = {.shader = &shader, .constantBuffers = bufferLayouts(shader), .layouts = memoryLayouts(shader)};
    for (const dxil::EntryPoint& entry : shader.entries)
        result.entries.push_back(inspectEntry(shader, entry));
    if (shader.isLibrary()) {
        DXLENS_ASSIGN(raytracing::StateObject state, raytracing::buildStateObject(shader, application));
        result.boundBy = raytracing::boundBy(state, 0);
        result.library = inspectLibrary(std::move(state));
    } else {
        DXLENS_ASSIGN(result.rootSignature, rootsig::embeddedIn(shader));
        result.boundBy = raytracing::boundBy(shader, result.rootSignature.value_or(rootsig::RootSignature()));
    }
    return result;
}

}  // namespace dxlens::inspect
