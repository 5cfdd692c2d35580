#include "core/spirv/buffer_window.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;
using dxil::ResourceKind;

bool hasBit(uint32_t mask, size_t index) {
    return (mask >> index & 1) != 0;
}

/// A minimum-precision scalar takes 32 bits in memory.
uint32_t storedBytes(Context& context, const Call& call, Id type) {
    const uint32_t bits = context.code.bitsOf(type);
    return bits == 64 ? 8 : bits == 16 && call.owner->has(dxil::ShaderFlag::NativeLowPrecision) ? 2 : 4;
}

/// A 64-bit component is stored as two of 32 bits, and a tbuffer as rows of four.
uint32_t typedComponents(const HandleFacts& facts) {
    const dxil::ResourceShape& shape = facts.shape;
    if (shape.kind == ResourceKind::TBuffer || shape.componentCount == 0)
        return 4;
    return std::min(4U, shape.componentCount * (facts.hasWideComponents ? 2 : 1));
}

/// Reads the words of a constant buffer from one offset on, be it a buffer or root constants in the shader record.
class ConstantReader {
public:
    ConstantReader(Context& context, const Operand& operand, Id offset)
        : context_(context), code_(context.code), handle_(handleOf(context, operand)), offset_(offset) {
        if (!handle_.facts.isInRecord)
            window_.emplace(context, handle_, code_.resize(offset, 64));
    }

    Id read(uint32_t offset, Id type, uint32_t bytes) {
        if (bytes == 8)
            return code_.bitcast(code_.vector({word(offset), word(offset + 4)}), type);
        if (bytes == 4)
            return code_.fromWord(word(offset), type);
        return code_.bitcast(code_.resize(code_.over(word(offset & ~3U), offset % 4 ? 1U << 16 : 1), 16), type);
    }

private:
    Id word(uint32_t offset) {
        if (window_)
            return window_->load(offset, code_.uintType());
        const Id index = code_.plus(code_.over(offset_, 4), offset / 4);
        const Id isInside = code_.isBelow(index, code_.u32(handle_.facts.recordBytes / 4));
        const Id zero = code_.u32(0);
        const Id position = code_.select(isInside, code_.plus(index, handle_.facts.recordOffset / 4), zero);
        return code_.select(isInside, context_.recordWord(position), zero);
    }

    Context& context_;
    Emitter& code_;
    Handle handle_;
    Id offset_;
    std::optional<BufferWindow> window_;
};

Ids loadConstantRow(Context& context, const Call& call) {
    Emitter& code = context.code;
    ConstantReader reader(context, call.arguments[0], code.times(code.atMost(call[1], ~0U / 16), 16));
    const uint32_t bytes = 16 / call.resultTypes.size();
    const uint32_t used = call.usedMembers();
    Ids values(call.resultTypes.size());
    for (uint32_t index = 0; index < values.size(); ++index)
        if (hasBit(used, index))
            values[index] = reader.read(index * bytes, call.resultType(), bytes);
    return values;
}

Id loadConstant(Context& context, const Call& call) {
    Emitter& code = context.code;
    ConstantReader reader(context, call.arguments[0], code.masked(call[1], ~3U));
    const uint32_t bytes = storedBytes(context, call, call.resultType());
    const Id first = reader.read(0, call.resultType(), bytes);
    if (bytes != 2)
        return first;
    const Id second = reader.read(2, call.resultType(), bytes);
    return code.select(code.isNonZero(code.masked(call[1], 2)), second, first);
}

/// A typed buffer, whose components are converted here rather than by a texel buffer view. That way the runner need
/// not know how a heap entry is read, and views of three components or at odd offsets work on every device.
class TypedBuffer {
public:
    TypedBuffer(Context& context, const Handle& handle)
        : context_(context), code_(context.code), handle_(handle), components_(typedComponents(handle.facts)) {
        isNarrow_ = code_.isNonZero(handle.format);
        componentBytes_ = code_.select(isNarrow_, code_.u32(2), code_.u32(4));
    }

    Id elementBytes() { return code_.times(componentBytes_, components_); }

    Ids load(Id index, Id type, uint32_t mask) {
        BufferWindow window = windowAt(index);
        Ids values(4);
        for (uint32_t component = 0; component < 4; ++component) {
            if (!hasBit(mask, component))
                continue;
            if (component < components_)
                values[component] = code_.fromWord(loadWord(window, component, code_.isFloat(type)), type);
            else if (component == 3)
                values[component] = code_.isFloat(type) ? code_.floatConstant(type, 1) : code_.constant(type, 1);
        }
        return values;
    }

    void store(Id index, Words values) {
        BufferWindow window = windowAt(index);
        const bool isSigned = handle_.shape().elementType == dxil::ComponentType::I16;
        for (uint32_t component = 0; component < components_; ++component) {
            const Id word = code_.toWord(values[component], isSigned);
            const Id address = window.writeAddress(code_.times(componentBytes_, component), 2);
            code_.branch(
                isNarrow_, [&] { storeNarrow(address, word, code_.isFloat(code_.typeOf(values[component]))); },
                [&] { code_.storeAt(address, word, handle_.isCoherent()); });
        }
    }

private:
    BufferWindow windowAt(Id index) {
        const Id stride = code_.resize(elementBytes(), 64);
        return {context_, handle_, code_.apply(spv::OpIMul, {code_.resize(index, 64), stride})};
    }

    Id wordAddress(Id address) { return code_.masked(address, ~uint64_t{3}); }
    Id shiftInWord(Id address) { return code_.times(code_.masked(code_.resize(address, 32), 2), 8); }
    Id hasFormat(TypedFormat format) { return code_.equals(handle_.format, static_cast<uint32_t>(format)); }

    Id loadWord(BufferWindow& window, uint32_t component, bool isFloat) {
        const Id address = window.readAddress(code_.times(componentBytes_, component), 2);
        const Id word = code_.loadAt(wordAddress(address), code_.uintType(), handle_.isCoherent());
        const Ids field = {word, shiftInWord(address), code_.u32(16)};
        Id widened = code_.apply(spv::OpBitFieldUExtract, field);
        if (isFloat) {
            widened = code_.toBits(code_.unpackHalf(widened));
        } else {
            const Id extended = code_.apply(spv::OpBitFieldSExtract, field);
            widened = code_.select(hasFormat(TypedFormat::Signed16), extended, widened);
        }
        return code_.select(isNarrow_, widened, word);
    }

    /// Integers saturate, as they do on their way into any narrower format.
    void storeNarrow(Id address, Id word, bool isFloat) {
        Id bits = 0;
        if (isFloat) {
            bits = code_.packHalf(code_.bitcast(word, code_.floatType()));
        } else {
            const Id clamped = code_.glsl(GLSLstd450SClamp, {word, code_.u32(-0x8000), code_.u32(0x7FFF)});
            const Id asSigned = code_.masked(clamped, 0xFFFF);
            const Id asUnsigned = code_.atMost(word, 0xFFFF);
            bits = code_.select(hasFormat(TypedFormat::Signed16), asSigned, asUnsigned);
        }
        const Id pointer = code_.pointerTo(wordAddress(address), code_.uintType());
        code_.storeHalfWord(pointer, spv::ScopeDevice, shiftInWord(address), bits);
    }

    Context& context_;
    Emitter& code_;
    const Handle& handle_;
    uint32_t components_;
    Id isNarrow_ = 0;
    Id componentBytes_ = 0;
};

bool isTyped(const Handle& handle) {
    return handle.shape().kind == ResourceKind::TypedBuffer || handle.shape().kind == ResourceKind::TBuffer;
}

Ids load(Context& context, const Call& call, const Handle& handle) {
    Emitter& code = context.code;
    const Id type = call.resultType();
    const bool isVector = call.op == DxOp::RawBufferVectorLoad;
    const uint32_t used = call.usedMembers();
    if (isTyped(handle))
        return TypedBuffer(context, handle).load(call[1], type, used);
    const uint32_t bytes = storedBytes(context, call, type);
    BufferWindow window = BufferWindow::at(context, handle, call[1], call[2], std::min(bytes, 4U));
    Ids values(call.resultTypes.size() - 1);
    for (uint32_t index = 0; index < values.size(); ++index) {
        if (!isVector && !hasBit(used, index))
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
        TypedBuffer(context, handle).store(call[1], call.range(3, 4));
        return;
    }
    const Ids values = isVector ? call.arguments[3].scalars : call.range(3, 4);
    const uint32_t bytes = storedBytes(context, call, code.typeOf(values.front()));
    BufferWindow window = BufferWindow::at(context, handle, call[1], call[2], std::min(bytes, 4U));
    for (const auto [index, value] : llvm::enumerate(values))
        if (isVector || hasBit(call.constant(7), index))
            window.store(index * bytes, bytes * 8 == code.widthOf(value) ? value : code.toWord(value, true));
}

/// An increment gives the old count, and a decrement the new one.
Id updateCounter(Context& context, const Handle& handle, bool isIncrement) {
    Emitter& code = context.code;
    const Id sink = context.pushConstant(Context::PushConstant::Sink);
    const Id address = code.select(code.isNonZero(handle.counterAddress), handle.counterAddress, sink);
    const Id step = code.u32(isIncrement ? 1 : -1);
    const Id old = code.atomic(spv::OpAtomicIAdd, code.pointerTo(address, code.uintType()), spv::ScopeDevice, step);
    return isIncrement ? old : code.add(old, step);
}

Id lengthOf(Context& context, const Handle& handle) {
    if (isTyped(handle))
        return context.code.apply(spv::OpUDiv, {handle.sizeBytes, TypedBuffer(context, handle).elementBytes()});
    const bool isStructured = handle.shape().kind == ResourceKind::StructuredBuffer;
    return context.code.over(handle.sizeBytes, isStructured ? handle.shape().strideBytes : 1);
}

}  // namespace

Ids emitBufferAccess(Context& context, const Call& call) {
    switch (call.op) {
    case DxOp::CheckAccessFullyMapped: return {context.code.isNonZero(call[0])};
    case DxOp::CBufferLoadLegacy: return loadConstantRow(context, call);
    case DxOp::CBufferLoad: return {loadConstant(context, call)};
    default: break;
    }
    const Handle handle = handleOf(context, call.arguments[0]);
    switch (call.op) {
    case DxOp::BufferLoad:
    case DxOp::RawBufferLoad:
    case DxOp::RawBufferVectorLoad: return withStatus(context, call, load(context, call, handle));
    case DxOp::BufferUpdateCounter: return {updateCounter(context, handle, call.constant(1) == 1)};
    case DxOp::GetDimensions: return {lengthOf(context, handle)};
    default: store(context, call, handle); return {};
    }
}

}  // namespace dxlens::spirv
