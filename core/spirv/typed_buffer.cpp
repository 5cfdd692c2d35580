#include "core/spirv/typed_buffer.h"

#include "core/dxil/opcodes.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::ResourceKind;

/// A 64-bit component is stored as two of 32 bits, and a tbuffer as rows of four.
uint32_t typedComponents(const HandleFacts& facts) {
    const dxil::ResourceShape& shape = facts.shape;
    if (shape.kind == ResourceKind::TBuffer || shape.componentCount == 0)
        return 4;
    return std::min(4U, shape.componentCount * (facts.hasWideComponents ? 2 : 1));
}

/// Whether a call to a `dx.op` function reads or writes more than `count` components.
bool goesBeyond(const ir::Module& module, ir::ValueId call, uint32_t count) {
    constexpr size_t kFirstStored = 4;
    const llvm::ArrayRef<ir::ValueId> operands = module[call].operands;
    switch (dxil::opcodeOf(module, call)) {
    case dxil::DxOp::BufferLoad:
        return llvm::any_of(module.users(call), [&](ir::ValueId user) {
            const ir::Value& read = module[user];
            return read.is(ir::Op::ExtractValue) && read.indices.front() >= count && read.indices.front() < 4;
        });
    case dxil::DxOp::BufferStore:
        // A store always has four values, and DXC repeats the first in place of those that the element lacks.
        return llvm::any_of(operands.slice(kFirstStored, 4).drop_front(count), [&](ir::ValueId value) {
            return value != operands[kFirstStored] && !module[value].isUndef();
        });
    case dxil::DxOp::AtomicBinOp:
    case dxil::DxOp::AtomicCompareExchange: return module.typeOf(call).bits == 64;
    default: return false;
    }
}

}  // namespace

TypedBuffer::TypedBuffer(Context& context, const Handle& handle)
    : context_(context), code_(context.code), handle_(handle), components_(typedComponents(handle.facts)),
      isNarrow_(code_.isNonZero(handle.format)), componentBytes_(code_.select(isNarrow_, code_.u32(2), code_.u32(4))) {}

Ids TypedBuffer::load(Id index, Id type, uint32_t mask) {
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

void TypedBuffer::store(Id index, Words values) {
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

BufferWindow TypedBuffer::windowAt(Id index) {
    const Id stride = code_.resize(elementBytes(), 64);
    return {context_, handle_, code_.apply(spv::OpIMul, {code_.resize(index, 64), stride})};
}

Id TypedBuffer::loadWord(BufferWindow& window, uint32_t component, bool isFloat) {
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
void TypedBuffer::storeNarrow(Id address, Id word, bool isFloat) {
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

bool declaresWideComponents(const ir::Module& module, const dxil::Resource& resource) {
    if (resource.shape.kind != ResourceKind::TypedBuffer || !resource.symbol)
        return false;
    const ir::Type* type = &module.typeOf(resource.symbol);
    if (type->isPointer())
        type = &module[type->element];
    while (type->isArray() || type->partCount() > 0)
        type = &module[type->isStruct() ? type->members.front() : type->element];
    return type->bits == 64;
}

bool usesWideComponents(const ir::Module& module, ir::ValueId handle, const dxil::ResourceShape& shape) {
    if (shape.kind != ResourceKind::TypedBuffer || shape.componentCount > 2 || isFloat(shape.elementType))
        return false;
    return llvm::any_of(module.users(handle),
                        [&](ir::ValueId user) { return goesBeyond(module, user, shape.componentCount); });
}

}  // namespace dxlens::spirv
