#include "core/spirv/typed_buffer.h"

#include "core/dxil/wide_components.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::ResourceKind;

constexpr uint32_t kLargestByte = 0xFF;
constexpr uint32_t kLargestUnsigned16 = 0xFFFF;
constexpr uint32_t kLargestSigned16 = 0x7FFF;

/// A tbuffer has rows of four.
uint32_t declaredComponents(const dxil::ResourceShape& shape) {
    return shape.kind == ResourceKind::TBuffer || shape.componentCount == 0 ? 4 : shape.componentCount;
}

bool mayBeWide(const dxil::ResourceShape& shape) {
    return shape.kind == ResourceKind::TypedBuffer && dxil::mayHaveWideComponents(shape);
}

}  // namespace

TypedBuffer::TypedBuffer(Context& context, const Handle& handle)
    : context_(context), code_(context.code), handle_(handle), components_(declaredComponents(handle.shape())) {
    // Whatever it is filled with, a tbuffer or a buffer of 64-bit components is viewed as words.
    const bool holdsWords = handle.shape().kind == ResourceKind::TBuffer || handle.facts.hasWideComponents;
    isBound_ = !holdsWords && BoundBuffer::bindingOf(context, handle, 4 * components_);
    format_ = holdsWords || isBound_ ? code_.u32(0) : fieldOf(context, handle, DescriptorField::Format);
    if (handle.facts.hasWideComponents)
        components_ = std::min(2 * components_, 4U);
    else if (!isBound_ && !handle.facts.isDeclared && mayBeWide(handle.shape()))
        isWide_ = hasFormat(TypedFormat::Wide);
    const Id bytesOfFormats[] = {code_.u32(4), code_.u32(2), code_.u32(2), code_.u32(2), code_.u32(1)};
    componentBytes_ = code_.pick(bytesOfFormats, format_);
    isNarrow_ = code_.isBelow(componentBytes_, code_.u32(4));
}

Id TypedBuffer::elementBytes() {
    const Id bytes = code_.times(componentBytes_, components_);
    return isWide_ ? code_.select(isWide_, code_.u32(8 * components_), bytes) : bytes;
}

Ids TypedBuffer::load(Id index, Id type, uint32_t mask) {
    BufferWindow window = windowAt(index);
    Ids values(4);
    for (uint32_t component = 0; component < 4; ++component) {
        if (!hasBit(mask, component))
            continue;
        const uint32_t absent = component == 3 ? 1 : 0;
        values[component] = code_.isFloat(type) ? code_.floatConstant(type, absent) : code_.constant(type, absent);
        if (component >= mostComponents())
            continue;
        const Id loaded = code_.fromWord(loadWord(window, component, code_.isFloat(type)), type);
        values[component] = component < components_ ? loaded : code_.select(isWide_, loaded, values[component]);
    }
    return values;
}

void TypedBuffer::store(Id index, Words values) {
    BufferWindow window = windowAt(index);
    const bool isSigned = handle_.shape().elementType == dxil::ComponentType::I16;
    for (uint32_t component = 0; component < mostComponents(); ++component) {
        const Id word = code_.toWord(values[component], isSigned);
        if (isBound_) {
            window.store(4 * component, word);
            continue;
        }
        const Id address = window.writeAddress(code_.times(componentBytes_, component));
        const auto storeWord = [&] { code_.storeAt(address, word, handle_.isCoherent); };
        if (component >= components_)
            code_.branch(isWide_, storeWord);
        else
            code_.branch(
                isNarrow_, [&] { storeNarrow(address, word, code_.isFloat(code_.typeOf(values[component]))); },
                storeWord);
    }
}

Id TypedBuffer::pointer(Id index, uint32_t bits) {
    const Id zero = code_.u32(0);
    if (auto bound = isBound_ ? BoundBuffer::at(context_, handle_, bits / 8, index, zero, 4) : std::nullopt)
        return bound->pointer(0, bits);
    return BufferWindow(context_, handle_, code_.times(code_.resize(index, 64), bits / 8)).pointer(bits);
}

BufferWindow TypedBuffer::windowAt(Id index) {
    if (isBound_)
        return BufferWindow(context_, *BoundBuffer::at(context_, handle_, 4 * components_, index, code_.u32(0), 4));
    const Id stride = code_.resize(elementBytes(), 64);
    return {context_, handle_, code_.apply(spv::OpIMul, {code_.resize(index, 64), stride})};
}

Id TypedBuffer::loadWord(BufferWindow& window, uint32_t component, bool isFloat) {
    if (isBound_)
        return window.load(4 * component, code_.uintType());
    const Id address = window.readAddress(code_.times(componentBytes_, component));
    const Id word = code_.loadAt(wordAddress(address), code_.uintType(), handle_.isCoherent);
    const Ids field = {word, shiftInWord(address), code_.times(componentBytes_, 8)};
    Id widened = code_.select(hasFormat(TypedFormat::Signed16), code_.apply(spv::OpBitFieldSExtract, field),
                              code_.apply(spv::OpBitFieldUExtract, field));
    if (isFloat) {
        const Id steps = code_.op(spv::OpConvertSToF, code_.floatType(), {widened});
        // Both of the two lowest signed numbers stand for -1.
        const Id normalized =
            code_.glsl(GLSLstd450FMax, {code_.apply(spv::OpFDiv, {steps, stepsToOne()}), code_.f32(-1)});
        widened = code_.toBits(code_.select(hasFormat(TypedFormat::Float16), code_.unpackHalf(widened), normalized));
    }
    return code_.select(isNarrow_, widened, word);
}

Id TypedBuffer::stepsToOne() {
    const Id ofShort =
        code_.select(hasFormat(TypedFormat::Signed16), code_.f32(kLargestSigned16), code_.f32(kLargestUnsigned16));
    return code_.select(hasFormat(TypedFormat::Unsigned8), code_.f32(kLargestByte), ofShort);
}

/// NaN becomes 0, and a tie is rounded away from 0.
Id TypedBuffer::toNormalized(Id value) {
    const Id lowest = code_.select(hasFormat(TypedFormat::Signed16), code_.f32(-1), code_.f32(0));
    const Id number = code_.select(code_.test(spv::OpIsNan, {value}), code_.f32(0), value);
    const Id clamped = code_.glsl(GLSLstd450NClamp, {number, lowest, code_.f32(1)});
    const Id half =
        code_.select(code_.test(spv::OpFOrdLessThan, {clamped, code_.f32(0)}), code_.f32(-0.5), code_.f32(0.5));
    return code_.op(spv::OpConvertFToS, code_.uintType(), {code_.glsl(GLSLstd450Fma, {clamped, stepsToOne(), half})});
}

/// Integers saturate, as they do on their way into any narrower format.
void TypedBuffer::storeNarrow(Id address, Id word, bool isFloat) {
    const Id mask =
        code_.select(hasFormat(TypedFormat::Unsigned8), code_.u32(kLargestByte), code_.u32(kLargestUnsigned16));
    Id bits = 0;
    if (isFloat) {
        const Id value = code_.bitcast(word, code_.floatType());
        const Id normalized = code_.apply(spv::OpBitwiseAnd, {toNormalized(value), mask});
        bits = code_.select(hasFormat(TypedFormat::Float16), code_.packHalf(value), normalized);
    } else {
        const Id clamped = code_.glsl(GLSLstd450SClamp, {word, code_.u32(-0x8000), code_.u32(kLargestSigned16)});
        const Id asSigned = code_.masked(clamped, kLargestUnsigned16);
        const Id asUnsigned = code_.glsl(GLSLstd450UMin, {word, mask});
        bits = code_.select(hasFormat(TypedFormat::Signed16), asSigned, asUnsigned);
    }
    const Id pointer = code_.pointerTo(wordAddress(address), code_.uintType());
    code_.storeInWord(pointer, spv::ScopeDevice, shiftInWord(address), mask, bits);
}

bool usesWideComponents(const ir::Module& module, ir::ValueId handle, const dxil::ResourceShape& shape) {
    if (!mayBeWide(shape))
        return false;
    return llvm::any_of(module.users(handle),
                        [&](ir::ValueId user) { return dxil::accessesWideComponents(module, user, shape); });
}

}  // namespace dxlens::spirv
