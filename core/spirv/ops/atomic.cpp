#include "core/spirv/buffer_window.h"
#include "core/spirv/image.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/typed_buffer.h"

namespace dxlens::spirv {
namespace {

/// By DXIL's number for the operation.
constexpr spv::Op kOps[] = {spv::OpAtomicIAdd, spv::OpAtomicAnd,  spv::OpAtomicOr,
                            spv::OpAtomicXor,  spv::OpAtomicSMin, spv::OpAtomicSMax,
                            spv::OpAtomicUMin, spv::OpAtomicUMax, spv::OpAtomicExchange};

Id texelPointer(Context& context, const Operand& texture, Words coordinates, uint32_t bits) {
    Emitter& code = context.code;
    Image image(context, texture, bits);
    const Id type = code.pointerType(spv::StorageClassImage, image.scalarType());
    const Ids operands = {image.pointer(), code.vector(coordinates.take_front(image.coordinates())), code.u32(0)};
    return markNonUniform(context, image.handle(), code.op(spv::OpImageTexelPointer, type, operands));
}

Id bufferPointer(Context& context, const Handle& handle, Words coordinates, uint32_t bits) {
    if (bits == 64)
        context.state.features.insert(Feature::ShaderBufferInt64Atomics);
    if (handle.shape().kind == dxil::ResourceKind::TypedBuffer)
        return TypedBuffer(context, handle).pointer(coordinates[0], bits);
    return BufferWindow::at(context, handle, coordinates[0], coordinates[1], bits / 8).pointer(bits);
}

}  // namespace

Ids emitAtomic(Context& context, const Call& call) {
    Emitter& code = context.code;
    const bool isExchange = call.has(Role::Comparand);
    if (!isExchange && call.constant(Role::Operation) >= std::size(kOps)) {
        context.refuse("atomic operation {} does not exist", call.constant(Role::Operation));
        return {};
    }
    const uint32_t bits = code.bitsOf(call.resultType());
    if (bits < 32) {
        context.refuse("a {}-bit atomic operation has no Vulkan form", bits);
        return {};
    }
    if (bits == 64)
        code.require(spv::CapabilityInt64Atomics);
    const Handle handle = handleOf(context, call.argument(Role::Resource));
    const Ids coordinates = call.range(Role::Address, 3);
    const Id pointer = isTexture(handle.shape().kind)
                           ? texelPointer(context, call.argument(Role::Resource), coordinates, bits)
                           : bufferPointer(context, handle, coordinates, bits);
    const Id type = code.partOf(code.typeOf(pointer));
    const Id value = code.bitcast(call[Role::Value], type);
    const Id old =
        isExchange ? code.compareExchange(pointer, spv::ScopeDevice, code.bitcast(call[Role::Comparand], type), value)
                   : code.atomic(kOps[call.constant(Role::Operation)], pointer, spv::ScopeDevice, value);
    return {code.bitcast(old, call.resultType())};
}

}  // namespace dxlens::spirv
