#include "core/dxil/calls.h"
#include "core/dxil/stages.h"
#include "core/pipeline/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

/// Whether anything outside the shader can tell that the instruction ran. An unknown call may do anything.
bool isSeenOutside(const ir::Module& module, ir::ValueId id, dxil::Stage stage) {
    using enum dxil::OpFamily;
    const dxil::OpCall call(module, id);
    if (!call)
        return module[id].is(ir::Op::Call) && !module[module[id].callee].isDefined() &&
               !module.nameOf(module[id].callee).starts_with("llvm.");
    if (call.is(Signature))  // a geometry shader's outputs count once a vertex is emitted
        return call.has(dxil::OpRole::Value) && stage != dxil::Stage::Geometry;
    return call.has(dxil::kWritesResource) || call.has(dxil::kRunsShaders) || call.has(dxil::kEmitsVertex) ||
           call.is(Feedback) || call.is(Pixel) || call.has(dxil::OpRole::Counts) ||
           (call.is(Node) && call.info().effect == dxil::OpEffect::Any);
}

bool hasEffect(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    for (const ir::FunctionId function : dxil::functionsOf(shader, entry))
        for (const ir::ValueId id : shader.module.instructions(function))
            if (isSeenOutside(shader.module, id, entry.stage))
                return true;
    return false;
}

/// An empty hit or miss shader has its uses. So has a pixel shader that declares no output, for a pass that only
/// writes depth, and a vertex shader that declares none, before a stage that makes its own vertices.
bool isExpectedToWrite(const dxil::EntryPoint& entry) {
    using enum dxil::Stage;
    if (entry.stage == Pixel || entry.stage == Vertex)
        return !entry.outputs().empty();
    return entry.stage == Compute || entry.stage == RayGeneration || dxil::isGraphics(entry.stage);
}

}  // namespace

Findings checkEffects(const dxil::Shader& shader) {
    if ((shader.form != dxil::Form::Bitcode && shader.form != dxil::Form::Listing) || !shader.badInstructions.empty())
        return {};
    Findings findings;
    for (const dxil::EntryPoint& entry : shader.entries) {
        if (!entry.function || !isExpectedToWrite(entry) || hasEffect(shader, entry))
            continue;
        const std::vector<ir::ValueId> code = shader.module.instructions(entry.function);
        findings.push_back(
            {.severity = Severity::Warning,
             .rule = "writes-nothing",
             .file = shader.path,
             .message = text("The {} shader {} writes nothing: no output and no UAV.", nameOf(entry.stage), entry.name),
             .fix =
                 "Look for an #if or a constant condition that removed its stores, or stop compiling this permutation.",
             .subject = entry.name,
             .instruction = code.back()});
    }
    return findings;
}

}  // namespace dxlens::pipeline
