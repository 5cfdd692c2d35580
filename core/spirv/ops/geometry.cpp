#include "core/spirv/linking.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_outputs.h"

namespace dxlens::spirv {
namespace {

/// D3D ends the invocation with the last vertex that it may emit. Vulkan leaves any further one undefined.
void countVertex(Context& context) {
    Emitter& code = context.code;
    const Id counter = context.privateWord(VariableKind::EmittedVertices, "EmittedVertices");
    const Id count = code.plus(code.load(counter), 1);
    code.store(counter, count);
    code.branch(code.equals(count, std::max(context.entry.geometry.maxVertices, 1U)),
                [&] { code.terminate(spv::OpReturn); });
}

void emitOnStream(Context& context, const Call& call, uint32_t stream) {
    Emitter& code = context.code;
    const auto emit = [&](spv::Op onFirstStream, spv::Op onAnyStream) {
        if (stream == 0) {
            code.statement(onFirstStream);
        } else {
            code.require(spv::CapabilityGeometryStreams);
            code.statement(onAnyStream, {code.u32(stream)});
        }
    };
    if (infoOf(call.op).has(dxil::kEmitsVertex)) {
        finishVertex(context);
        emit(spv::OpEmitVertex, spv::OpEmitStreamVertex);
    }
    if (infoOf(call.op).has(dxil::kCutsStrip))
        emit(spv::OpEndPrimitive, spv::OpEndStreamPrimitive);
}

}  // namespace

void emitGeometryOperation(Context& context, const Call& call) {
    const uint32_t stream = call.constant(Role::Stream);
    if (keepsStream(context.options, stream))
        emitOnStream(context, call, stream);
    else
        context.state.caveats.insert(
            text("Stream {} of the geometry shader was not examined, since there is no stream output.", stream));
    if (infoOf(call.op).has(dxil::kEmitsVertex))
        countVertex(context);
}

}  // namespace dxlens::spirv
