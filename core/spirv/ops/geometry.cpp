#include "core/spirv/linking.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_outputs.h"

namespace dxlens::spirv {

void emitGeometryOperation(Context& context, const Call& call) {
    Emitter& code = context.code;
    const uint32_t stream = call.constant(0);
    if (!keepsStream(context.options, stream))
        return;
    const auto emit = [&](spv::Op onFirstStream, spv::Op onAnyStream) {
        if (stream == 0) {
            code.statement(onFirstStream);
        } else {
            code.require(spv::CapabilityGeometryStreams);
            code.statement(onAnyStream, {code.u32(stream)});
        }
    };
    if (call.op != dxil::DxOp::CutStream) {
        finishVertex(context);
        emit(spv::OpEmitVertex, spv::OpEmitStreamVertex);
    }
    if (call.op != dxil::DxOp::EmitStream)
        emit(spv::OpEndPrimitive, spv::OpEndStreamPrimitive);
}

}  // namespace dxlens::spirv
