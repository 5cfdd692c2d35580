#include "core/spirv/buffer_window.h"

namespace dxlens::spirv {

BufferWindow::BufferWindow(Context& context, const Handle& handle, Id offset)
    : context_(context), code_(context.code), isCoherent_(handle.isCoherent()) {
    start_ = code_.add(handle.address, offset);
    const Id skipped = code_.glsl(GLSLstd450UMin, {handle.sizeBytes, code_.resize(code_.atMost(offset, ~0U), 32)});
    room_ = code_.apply(spv::OpISub, {handle.sizeBytes, skipped});
}

BufferWindow BufferWindow::at(Context& context, const Handle& handle, Id index, Id offset, uint32_t alignment) {
    Emitter& code = context.code;
    const uint32_t mask = ~(alignment - 1);
    if (handle.shape().kind != dxil::ResourceKind::StructuredBuffer)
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
    code_.storeAt(writeAddress(code_.u32(offset)), value, isCoherent_);
}

}  // namespace dxlens::spirv
