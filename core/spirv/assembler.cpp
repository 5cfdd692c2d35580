#include "core/spirv/assembler.h"

#include "core/spirv/capabilities.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace dxlens::spirv {
namespace {

constexpr uint32_t kVersion = 0x10600;
constexpr size_t kMaxStringBytes = 4096;

std::vector<uint32_t> stringWords(std::string_view text) {
    text = text.substr(0, std::min(text.find('\0'), kMaxStringBytes));
    std::vector<uint32_t> words(text.size() / 4 + 1);
    for (size_t index = 0; index < text.size(); ++index)
        words[index / 4] |= uint32_t{static_cast<uint8_t>(text[index])} << (index % 4 * 8);
    return words;
}

}  // namespace

unsigned Assembler::KeyInfo::getHashValue(Words key) {
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    for (const uint32_t word : key)
        hash = (hash + word) * kGoldenRatio;
    return llvm::Hi_32(hash);
}

Assembler::Assembler() : facts_(1) {
    glsl_ = newId();
    require(spv::CapabilityShader);
    require(spv::CapabilityPhysicalStorageBufferAddresses);
}

Id Assembler::declare(spv::Op op, Id type, Words operands) {
    const Id id = newId(type);
    appendInstruction(declarations_, op, type ? Ids{type, id} : Ids{id}, operands);
    facts_[id].op = op;
    facts_[id].firstOperand = declarations_.size() - operands.size();
    return id;
}

Id Assembler::intern(spv::Op op, Id type, Words operands) {
    llvm::SmallVector<uint32_t, 6> key = {op, type};
    for (const uint32_t word : operands)
        key.push_back(word);
    if (const Id known = interned_.lookup(key))
        return known;
    const Id id = declare(op, type, operands);
    interned_[Words(key).copy(keys_)] = id;
    return id;
}

Id Assembler::type(spv::Op op, Words operands) {
    return intern(op, 0, operands);
}

Id Assembler::findUintType(uint32_t bits) {
    if (bits == 64 && uint64_)
        return uint64_;
    const Id id = type(spv::OpTypeInt, {bits, 0});
    if (bits == 32)
        uint_ = id;
    else
        require(bits == 16 ? spv::CapabilityInt16 : spv::CapabilityInt64);
    if (bits == 64)
        uint64_ = id;
    return id;
}

Id Assembler::findFloatType(uint32_t bits) {
    const Id id = type(spv::OpTypeFloat, {bits});
    if (bits == 32)
        float_ = id;
    else
        require(bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return id;
}

Id Assembler::vectorType(Id scalar, uint32_t count) {
    return count == 1 ? scalar : type(spv::OpTypeVector, {scalar, count});
}

Id Assembler::blockType(Words members, Words offsets) {
    const Id block = declare(spv::OpTypeStruct, 0, members);
    decorate(block, spv::DecorationBlock);
    for (uint32_t member = 0; member < members.size(); ++member)
        appendInstruction(decorations_, spv::OpMemberDecorate, {block, member, spv::DecorationOffset, offsets[member]});
    return block;
}

Id Assembler::wrapperType(Id member, spv::Decoration decoration) {
    Id& block = wrappers_[{member, decoration}];
    if (block)
        return block;
    block = blockType({member}, {0U});
    if (decoration != spv::DecorationMax)
        appendInstruction(decorations_, spv::OpMemberDecorate, {block, 0, decoration});
    return block;
}

Id Assembler::stridedArrayType(Id element, uint32_t count, uint32_t strideBytes) {
    Id& array = stridedArrays_[{element, count, strideBytes}];
    if (array)
        return array;
    array =
        count ? declare(spv::OpTypeArray, 0, {element, u32(count)}) : declare(spv::OpTypeRuntimeArray, 0, {element});
    decorate(array, spv::DecorationArrayStride, {strideBytes});
    return array;
}

Id Assembler::partOf(Id type, uint32_t member) const {
    switch (facts_[type].op) {
    case spv::OpTypePointer: return operandOf(type, 1);
    case spv::OpTypeStruct: return operandOf(type, member);
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray:
    case spv::OpTypeMatrix:
    case spv::OpTypeVector: return operandOf(type, 0);
    default: return type;
    }
}

spv::StorageClass Assembler::storageOf(Id pointerType) const {
    return static_cast<spv::StorageClass>(operandOf(pointerType, 0));
}

Id Assembler::constant(Id type, uint64_t bits) {
    bits &= llvm::maskTrailingOnes<uint64_t>(bitsOf(type));
    Id& id = scalarConstants_[{type, bits}];
    if (id)
        return id;
    if (isBool(type))
        id = declare(bits ? spv::OpConstantTrue : spv::OpConstantFalse, type, {});
    else if (bitsOf(type) == 64)
        id = declare(spv::OpConstant, type, {llvm::Lo_32(bits), llvm::Hi_32(bits)});
    else
        id = declare(spv::OpConstant, type, {llvm::Lo_32(bits)});
    return id;
}

std::optional<uint64_t> Assembler::declaredBitsOf(Id id) const {
    switch (facts_[id].op) {
    case spv::OpConstantFalse: return 0;
    case spv::OpConstantTrue: return 1;
    case spv::OpConstant: return llvm::Make_64(widthOf(id) == 64 ? operandOf(id, 1) : 0, operandOf(id, 0));
    default: return std::nullopt;
    }
}

bool Assembler::areConstant(Words values) const {
    return llvm::all_of(values, [&](Id value) { return constantOf(value).has_value(); });
}

Id Assembler::floatConstant(Id type, double value) {
    llvm::APFloat rounded(value);
    bool losesPrecision = false;
    if (bitsOf(type) != 64)
        rounded.convert(bitsOf(type) == 16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(),
                        llvm::APFloat::rmNearestTiesToEven, &losesPrecision);
    return constant(type, rounded.bitcastToAPInt().getZExtValue());
}

Id Assembler::globalVariable(spv::StorageClass storage, Id pointee, Id initializer, Id reserved) {
    const Id pointer = pointerType(storage, pointee);
    const Id id = reserved ? reserved : newId(pointer);
    appendInstruction(declarations_, spv::OpVariable, {pointer, id, storage}, initializer ? Ids{initializer} : Ids{});
    return id;
}

void Assembler::decorate(Id target, spv::Decoration decoration, Words operands) {
    appendInstruction(decorations_, spv::OpDecorate, {target, decoration}, operands);
}

void Assembler::name(Id target, std::string_view text) {
    if (!text.empty())
        appendInstruction(names_, spv::OpName, {target}, stringWords(text));
}

void Assembler::addEntryPoint(spv::ExecutionModel model, Id function, std::string_view name, Words variables) {
    std::vector<uint32_t> tail = stringWords(name);
    llvm::append_range(tail, variables);
    appendInstruction(entryPoints_, spv::OpEntryPoint, {model, function}, tail);
}

void Assembler::addExecutionMode(Id function, spv::ExecutionMode mode, Words operands) {
    appendInstruction(executionModes_, spv::OpExecutionMode, {function, mode}, operands);
}

std::vector<uint32_t> Assembler::assemble() const {
    Section head = {spv::MagicNumber, kVersion, 0, idCount(), 0};
    std::set<std::string_view> extensions = extensions_;
    for (const spv::Capability capability : capabilities_) {
        appendInstruction(head, spv::OpCapability, {capability});
        if (const std::string_view extension = extensionOf(capability); !extension.empty())
            extensions.insert(extension);
    }
    for (const std::string_view extension : extensions)
        appendInstruction(head, spv::OpExtension, stringWords(extension));
    appendInstruction(head, spv::OpExtInstImport, {glsl_}, stringWords("GLSL.std.450"));
    appendInstruction(head, spv::OpMemoryModel, {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelGLSL450});

    std::vector<Words> sections = {head, entryPoints_, executionModes_, names_, decorations_, declarations_};
    llvm::append_range(sections, functions_);
    size_t wordCount = 0;
    for (const Words section : sections)
        wordCount += section.size();
    std::vector<uint32_t> words;
    words.reserve(wordCount);
    for (const Words section : sections)
        llvm::append_range(words, section);
    return words;
}

}  // namespace dxlens::spirv
