#include "core/spirv/bound_buffer.h"

#include <llvm/Support/MathExtras.h>

namespace dxlens::spirv {
namespace {

/// The widest vector of words that is aligned in every element; 1 if none is. A raw buffer has none, since D3D checks
/// each word of its loads and Vulkan may check a vector as a whole.
uint32_t vectorBytesOf(uint32_t strideBytes) {
    return strideBytes == 0 || strideBytes % 8 != 0 ? 1 : strideBytes % 16 == 0 ? 16 : 8;
}

}  // namespace

std::optional<uint32_t> BoundBuffer::bindingOf(Context& context, const Handle& handle, uint32_t strideBytes) {
    using Type = BindingRequest::Type;
    if (strideBytes > kMaxStorageBytes / 2)
        return std::nullopt;
    const bool isTyped = handle.shape().kind == dxil::ResourceKind::TypedBuffer;
    return ownBindingOf(context, handle, isTyped ? Type::TypedBuffer : Type::StorageBuffer, vectorBytesOf(strideBytes));
}

std::optional<BoundBuffer> BoundBuffer::at(Context& context, const Handle& handle, uint32_t strideBytes, Id index,
                                           Id offset, uint32_t alignment) {
    const std::optional<uint32_t> binding = bindingOf(context, handle, strideBytes);
    if (!binding)
        return std::nullopt;
    Emitter& code = context.code;
    BoundBuffer buffer(context, handle, *binding, strideBytes);
    buffer.element_ = strideBytes ? code.atMost(index, llvm::divideCeil(kMaxStorageBytes, strideBytes)) : code.u32(0);
    buffer.offset_ = code.masked(code.atMost(strideBytes ? offset : index, kMaxStorageBytes), ~(alignment - 1));
    return buffer;
}

Id BoundBuffer::cell(uint32_t offset, Id type, uint32_t bytes) {
    const Id block = code_.wrapperType(code_.stridedArrayType(type, 0, bytes));
    const Id variable = ownVariable(context_, handle_, binding_, spv::StorageClassStorageBuffer, block);
    // With the constant part last, a driver sees which accesses are neighbours.
    const bool isAligned = strideBytes_ % bytes == 0 && offset % bytes == 0;
    const Id index =
        isAligned ? code_.plus(code_.add(code_.times(element_, strideBytes_ / bytes), code_.over(offset_, bytes)),
                               offset / bytes)
                  : code_.over(code_.add(code_.times(element_, strideBytes_), code_.plus(offset_, offset)), bytes);
    return code_.element(variable, {code_.u32(0), index});
}

Id BoundBuffer::pointer(uint32_t offset, uint32_t bits) {
    if (bits == 16)
        code_.require(spv::CapabilityStorageBuffer16BitAccess);
    return cell(offset, code_.uintType(bits), bits / 8);
}

Id BoundBuffer::load(uint32_t offset, uint32_t bits) {
    const uint32_t bytes = vectorBytesOf(strideBytes_);
    const std::optional<uint64_t> start = code_.constantOf(offset_);
    if (bits != 32 || bytes == 1 || !start)
        return code_.load(pointer(offset, bits));
    const auto position = static_cast<uint32_t>(*start + offset);
    Id& vector = vectors_[position / bytes];
    if (!vector)
        vector = code_.load(cell(offset, code_.vectorType(code_.uintType(), bytes / 4), bytes));
    return code_.extract(vector, position % bytes / 4);
}

Id loadBoundRow(Context& context, const Handle& handle, Id row) {
    constexpr uint32_t kRows = kMaxUniformBytes / kConstantRowBytes;
    if (handle.shape().resourceClass != dxil::ResourceClass::Cbv)
        return 0;
    const std::optional<uint32_t> binding = ownBindingOf(context, handle, BindingRequest::Type::UniformBuffer);
    if (!binding)
        return 0;
    Emitter& code = context.code;
    const Id rows = code.stridedArrayType(code.vectorType(code.uintType(), 4), kRows, kConstantRowBytes);
    const Id variable = ownVariable(context, handle, *binding, spv::StorageClassUniform, code.wrapperType(rows));
    return code.load(code.element(variable, {code.u32(0), code.atMost(row, kRows)}));
}

}  // namespace dxlens::spirv
