#include "core/spirv/buffer_window.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/typed_buffer.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;
using dxil::ResourceKind;

bool isTyped(const Handle& handle) {
    return handle.shape().kind == ResourceKind::TypedBuffer || handle.shape().kind == ResourceKind::TBuffer;
}

Ids load(Context& context, const Call& call, const Handle& handle) {
    Emitter& code = context.code;
    const Id type = call.resultType();
    const bool isVector = call.op == DxOp::RawBufferVectorLoad;
    if (isTyped(handle))
        return TypedBuffer(context, handle).load(call[Role::Address], type, call.usedMembers);
    const uint32_t bytes = storedBytes(call, type);
    BufferWindow window =
        BufferWindow::at(context, handle, call[Role::Address], call[Role::ElementOffset], std::min(bytes, 4U));
    Ids values(call.resultTypes.size() - 1);
    for (uint32_t index = 0; index < values.size(); ++index) {
        if (!isVector && !hasBit(call.usedMembers, index))
            continue;
        values[index] = bytes * 8 == code.bitsOf(type) ? window.load(index * bytes, type)
                                                       : code.fromWord(window.load(index * 4, code.uintType()), type);
    }
    return values;
}

void store(Context& context, const Call& call, const Handle& handle) {
    Emitter& code = context.code;
    const bool isVector = call.op == DxOp::RawBufferVectorStore;
    if (isTyped(handle) && !isVector) {
        TypedBuffer(context, handle).store(call[Role::Address], call.range(Role::Value, 4));
        return;
    }
    const Ids values = isVector ? call.argument(Role::Value).scalars : call.range(Role::Value, 4);
    const uint32_t bytes = storedBytes(call, code.typeOf(values.front()));
    if (bytes == 4 && code.widthOf(values.front()) == 16 && !code.isFloat(code.typeOf(values.front())))
        context.state.caveats.insert("A min16uint with its top bit set would be stored as a negative number; the code "
                                     "does not tell it from a min16int.");
    BufferWindow window =
        BufferWindow::at(context, handle, call[Role::Address], call[Role::ElementOffset], std::min(bytes, 4U));
    for (const auto [index, value] : llvm::enumerate(values))
        if (isVector || hasBit(call.constant(Role::Mask), index))
            window.store(index * bytes, bytes * 8 == code.widthOf(value) ? value : code.toWord(value, true));
}

/// An increment gives the old count, and a decrement the new one.
Id updateCounter(Context& context, const Handle& handle, bool isIncrement) {
    Emitter& code = context.code;
    const Id sink = context.pushConstant(Context::PushConstant::Sink);
    const Id counter = fieldOf(context, handle, DescriptorField::CounterAddress);
    const Id address = code.select(code.isNonZero(counter), counter, sink);
    const Id step = code.u32(isIncrement ? 1 : -1);
    const Id old = code.atomic(spv::OpAtomicIAdd, code.pointerTo(address, code.uintType()), spv::ScopeDevice, step);
    return isIncrement ? old : code.add(old, step);
}

Id lengthOf(Context& context, const Handle& handle) {
    const Id bytes = fieldOf(context, handle, DescriptorField::SizeBytes);
    if (isTyped(handle))
        return context.code.apply(spv::OpUDiv, {bytes, TypedBuffer(context, handle).elementBytes()});
    const bool isStructured = handle.shape().kind == ResourceKind::StructuredBuffer;
    return context.code.over(bytes, isStructured ? handle.shape().strideBytes : 1);
}

}  // namespace

uint32_t storedBytes(const Call& call, Id type) {
    const uint32_t bits = call.context.code.bitsOf(type);
    return bits == 64 ? 8 : bits == 16 && call.owner.has(dxil::ShaderFlag::NativeLowPrecision) ? 2 : 4;
}

Ids emitBufferAccess(Context& context, const Call& call) {
    if (call.op == DxOp::CheckAccessFullyMapped)
        return {context.code.isNonZero(call[Role::A])};
    const Handle handle = handleOf(context, call.argument(Role::Resource));
    switch (call.op) {
    case DxOp::BufferLoad:
    case DxOp::RawBufferLoad:
    case DxOp::RawBufferVectorLoad: return withStatus(context, call, load(context, call, handle));
    case DxOp::BufferUpdateCounter: return {updateCounter(context, handle, call.constant(Role::Step) == 1)};
    case DxOp::GetDimensions: return {lengthOf(context, handle)};
    case DxOp::BufferStore:
    case DxOp::RawBufferStore:
    case DxOp::RawBufferVectorStore: store(context, call, handle); return {};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
