#include "core/spirv/buffer_window.h"

namespace dxlens::spirv {

BufferWindow::BufferWindow(Context& context, const Handle& handle, Id offset)
    : context_(context), code_(context.code), isCoherent_(handle.isCoherent) {
    start_ = code_.add(fieldOf(context, handle, DescriptorField::Address), offset);
    const Id size = fieldOf(context, handle, DescriptorField::SizeBytes);
    const Id skipped = code_.glsl(GLSLstd450UMin, {size, code_.resize(code_.atMost(offset, ~0U), 32)});
    room_ = code_.apply(spv::OpISub, {size, skipped});
}

BufferWindow BufferWindow::at(Context& context, const Handle& handle, Id index, Id offset, uint32_t alignment) {
    Emitter& code = context.code;
    const uint32_t mask = ~(alignment - 1);
    const bool isStructured = handle.shape().kind == dxil::ResourceKind::StructuredBuffer;
    const uint32_t stride = isStructured ? handle.shape().strideBytes : 0;
    if (auto bound = BoundBuffer::at(context, handle, stride, index, offset, alignment))
        return BufferWindow(context, std::move(*bound));
    if (!isStructured)
        return {context, handle, code.resize(code.masked(index, mask), 64)};
    const Id element = code.times(code.resize(index, 64), handle.shape().strideBytes);
    return {context, handle, code.add(element, code.resize(code.masked(offset, mask), 64))};
}

Id BufferWindow::addressOr(Id offset, uint32_t bytes, Id& fallback, Context::PushConstant member) {
    if (!fallback)
        fallback = context_.pushConstant(member);
    const Id address = code_.add(start_, code_.resize(offset, 64));
    const Id lastWord = code_.plus(offset, bytes == 8 ? 4 : 0);
    return code_.select(code_.isBelow(lastWord, room_), address, fallback);
}

Id BufferWindow::readAddress(Id offset) {
    return addressOr(offset, 4, zeros_, Context::PushConstant::Descriptors);
}

Id BufferWindow::writeAddress(Id offset, uint32_t bytes) {
    return addressOr(offset, bytes, sink_, Context::PushConstant::Sink);
}

// D3D lets a 64-bit scalar lie at any multiple of 4 and Vulkan does not, so it goes as two words.
Id BufferWindow::load(uint32_t offset, Id type) {
    const uint32_t bytes = code_.bitsOf(type) / 8;
    if (bytes == 8)
        return code_.bitcast(code_.vector({load(offset, code_.uintType()), load(offset + 4, code_.uintType())}), type);
    if (bound_)
        return code_.bitcast(bound_->load(offset, bytes * 8), type);
    return code_.loadAt(readAddress(code_.u32(offset)), type, isCoherent_);
}

void BufferWindow::store(uint32_t offset, Id value) {
    const uint32_t bytes = code_.widthOf(value) / 8;
    if (bytes == 8) {
        const Ids words = code_.splitWords(value);
        store(offset, words[0]);
        store(offset + 4, words[1]);
        return;
    }
    if (bound_)
        code_.store(bound_->pointer(offset, bytes * 8), code_.toBits(value));
    else
        code_.storeAt(writeAddress(code_.u32(offset)), value, isCoherent_);
}

Id BufferWindow::pointer(uint32_t bits) {
    if (bound_)
        return bound_->pointer(0, bits);
    return code_.pointerTo(writeAddress(code_.u32(0), bits / 8), code_.uintType(bits));
}

}  // namespace dxlens::spirv
