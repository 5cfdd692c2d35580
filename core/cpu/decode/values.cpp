#include "core/cpu/decode/frame.h"
#include "core/ir/pointers.h"

#include "core/dxil/derived/function_flags.h"
#include <llvm/Support/SaveAndRestore.h>

namespace dxlens::cpu::decode {
namespace {

using ir::Op;

constexpr uint32_t kMaxConstantDepth = 256;

}  // namespace

Operand Frame::typeOf(ir::TypeId type) {
    const Operand& operand = types_[type];
    if (operand.rows > Types::kMaxRows)
        unit_.refuse("a value of more than {} numbers is too large to run", Types::kMaxRows);
    else if (operand.bits > 32 && operand.bits != 64)
        unit_.refuse("DXIL has no integers of {} bits", operand.bits);
    return unit_.refusal.empty() ? operand : Operand();
}

Operand Frame::operandOf(ir::ValueId id) {
    const ir::Value& value = module_[id];
    if (value.kind == ir::ValueKind::Metadata) {
        // Debug information may name a value that is not there yet, or not on this path.
        const ir::Metadata& node = module_[ir::MetadataId{static_cast<uint32_t>(value.bits)}];
        const bool isValue = unit_.watchesInstructions && node.kind == ir::MetadataKind::Value &&
                             module_[node.value].kind != ir::ValueKind::Metadata;
        return !isValue                           ? Operand()
               : module_[node.value].isConstant() ? operandOf(node.value)
                                                  : values_.lookup(node.value);
    }
    if (!value.isConstant())
        return value.op == Op::Phi ? phiOf(id) : values_.lookup(id);
    if (const auto known = unit_.constants.find({&shader_, id}); known != unit_.constants.end())
        return known->second;
    const size_t steps = code_.steps.size();
    const Operand result = constantOf(id);
    // Steps would have to run before each use, wherever that is.
    if (steps == code_.steps.size())
        unit_.constants[{&shader_, id}] = result;
    return result;
}

Frame::Operands Frame::operandsOf(const ir::Value& value) {
    Operands operands;
    for (const ir::ValueId id : value.operands)
        operands.push_back(unit_.hasFailed() ? Operand() : operandOf(id));
    return operands;
}

Operand Frame::constantOf(ir::ValueId id) {
    const llvm::SaveAndRestore deeper(unit_.depth, unit_.depth + 1);
    if (unit_.depth > kMaxConstantDepth)
        unit_.refuse("constants nest more than {} deep", kMaxConstantDepth);
    const ir::Value& value = module_[id];
    const Operand type = typeOf(value.type);
    const Operands parts = value.kind == ir::ValueKind::Global ? Operands() : operandsOf(value);
    if (unit_.hasFailed())
        return {};
    switch (value.kind) {
    case ir::ValueKind::Global: return addressOf(id);
    case ir::ValueKind::Undef: return writer_.undefined(type);
    case ir::ValueKind::ConstantExpr: return decodeValue(id, parts);
    case ir::ValueKind::Aggregate: {
        llvm::SmallVector<uint32_t> words;
        for (const Operand& part : parts) {
            for (Row row = part.row; row < part.row + part.rows; ++row) {
                const std::optional<uint32_t> word = writer_.at(row, kWordType).constant;
                if (!word)
                    return writer_.join(type, parts);
                words.push_back(*word);
            }
        }
        return writer_.constant(type, words);
    }
    default: {
        const uint64_t bits = module_[value.type].isScalar() ? value.bits : 0;
        const uint32_t words[] = {llvm::Lo_32(bits), llvm::Hi_32(bits)};
        return writer_.constant(type, llvm::ArrayRef(words).take_front(type.rows));
    }
    }
}

Operand Frame::addressOf(ir::ValueId global) {
    const ir::Type& pointer = module_.typeOf(global);
    if (types_.resourceAt(global))
        return writer_.constant(kPointerType, {0, 0});
    const ir::Value& value = module_[global];
    using Kind = Variable::Kind;
    const Kind kind = pointer.addressSpace == dxil::kGroupSharedAddressSpace ? Kind::Shared
                      : module_.global(global).isConstant                    ? Kind::Constant
                                                                             : Kind::Static;
    const uint32_t bytes = types_.bytesOf(pointer.element);
    const bool hasContents =
        bytes <= Types::kMaxBytes && !value.operands.empty() && !module_[value.operands[0]].isUndef();
    return unit_.addVariable({kind, std::string(dxil::unmangled(module_.nameOf(global))), {&shader_, global}, bytes},
                             hasContents ? types_.bytesOfConstant(value.operands[0]) : std::vector<uint8_t>());
}

Operand Frame::decodeValue(ir::ValueId id, llvm::ArrayRef<Operand> operands) {
    const ir::Value& value = module_[id];
    switch (value.op) {
    case Op::Call: return decodeCall(id, operands);
    case Op::Fence: return {};
    case Op::Alloca: {
        const uint64_t count =
            std::min<uint64_t>(module_.integerOf(value.operands[0]).value_or(~0U), Types::kMaxBytes + 1);
        const auto bytes = static_cast<uint32_t>(std::min<uint64_t>(count * types_[value.type].pointeeBytes, ~0U));
        return unit_.addVariable({Variable::Kind::Local, "a local array", {&shader_, id}, bytes}, {});
    }
    case Op::GetElementPtr: return decodeAddress(value, operands);
    case Op::Load:
    case Op::Store:
    case Op::AtomicRmw:
    case Op::CmpXchg: return decodeAccess(value, operands);
    case Op::ExtractValue:
    case Op::InsertValue:
    case Op::ExtractElement:
    case Op::InsertElement:
    case Op::ShuffleVector: return decodeParts(value, operands);
    default: break;
    }
    const bool takesPointers = value.op == Op::Select || ir::derivesPointer(value);
    if (!takesPointers && (operands[0].bits == 0 || types_[value.type].bits == 0)) {
        unit_.refuse("the reference device cannot run {} on a pointer", ir::nameOf(value.op));
        return {};
    }
    return writeComputation(writer_, value, types_[value.type], operands);
}

Operand Frame::decodeAddress(const ir::Value& value, llvm::ArrayRef<Operand> operands) {
    Operand pointer = operands[0];
    const auto advance = [&](const Operand& index, IndexTerm term) {
        const std::optional<uint32_t> base = writer_.at(pointer.row + 1, kWordType).constant;
        if (index.constant == 0U && index.bits < 64 && !index.isUndefined)
            return;
        if (index.constant && index.bits == 32 && !index.isUndefined && pointer.constant && base) {
            pointer = writer_.constant(kPointerType, {*pointer.constant, term.offsetFrom(*base, *index.constant)});
            return;
        }
        code_.terms.push_back(term);
        pointer = writer_.compute(offsetPointer, Flow::Integer, kPointerType, {pointer, writeIndex(writer_, index)},
                                  static_cast<uint32_t>(code_.terms.size() - 1));
    };
    ir::TypeId type = module_[value.operands[0]].type;
    for (size_t position = 1; position < operands.size(); ++position) {
        const ir::Type& whole = module_[type];
        if (whole.isStruct()) {
            const uint32_t member = operands[position].constant.value_or(0);
            advance(writer_.constant(kWordType, {types_.offsetOf(type, member)}), {1});
            type = whole.part(member);
        } else {
            type = whole.element;
            advance(operands[position], {types_.bytesOf(type), static_cast<uint32_t>(whole.count)});
        }
    }
    return writer_.at(pointer.row, types_[value.type]);
}

Operand Frame::decodeAccess(const ir::Value& value, llvm::ArrayRef<Operand> operands) {
    if (value.op == Op::Load) {
        if (const dxil::Resource* resource = types_.resourceAt(ir::baseOf(module_, value.operands[0])))
            return loadedHandle(*resource, value);
    }
    const Operand result = writer_.allocateMasked(types_[value.type]);
    Step step{.result = result.row, .resultBits = result.bits};
    if (value.op == Op::Load || value.op == Op::Store) {
        const bool isLoad = value.op == Op::Load;
        step.kernel = isLoad ? loadMemory : storeMemory;
        step.inputs = {operands.back().row, operands[0].row};
        step.detail = static_cast<uint32_t>(code_.layouts.size());
        code_.layouts.push_back(types_.layoutOf(isLoad ? value.type : module_[value.operands[0]].type));
    } else {
        step.kernel = updateMemory;
        step.inputs = {operands[0].row, operands.back().row, operands[1].row};
        step.inputCount = static_cast<uint8_t>(operands.size());
        step.detail = static_cast<uint32_t>(value.op == Op::CmpXchg ? ir::AtomicOp::Exchange : value.atomicOp);
    }
    writer_.append(step);
    return result;
}

Operand Frame::isEqual(const Operand& index, uint32_t number) {
    return writeComputation(writer_, {.op = Op::ICmp, .predicate = ir::Predicate::Eq}, {.rows = 1, .bits = 1},
                            {writeIndex(writer_, index), writer_.constant(kWordType, {number})});
}

Operand Frame::decodeParts(const ir::Value& value, llvm::ArrayRef<Operand> operands) {
    const Operand& type = types_[value.type];
    const Operand& whole = operands[0];
    if (value.op == Op::ExtractValue || value.op == Op::InsertValue) {
        const auto [before, part] = types_.partAt(module_[value.operands[0]].type, value.indices);
        if (value.op == Op::ExtractValue)
            return writer_.at(whole.row + before, type);
        const uint32_t end = before + types_[part].rows;
        return writer_.join(
            type,
            {{.row = whole.row, .rows = before}, operands[1], {.row = whole.row + end, .rows = whole.rows - end}});
    }
    const auto choose = [&](const Operand& index, uint32_t number, const Operand& ifEqual, const Operand& otherwise) {
        if (index.constant)
            return index.constant == number ? ifEqual : otherwise;
        return writeComputation(writer_, {.op = Op::Select}, ifEqual, {isEqual(index, number), ifEqual, otherwise});
    };
    const auto elementOf = [&](const Operand& vector, uint32_t index) {
        return writer_.at(vector.element(index).row, vector.element(0));
    };
    if (value.op == Op::ExtractElement) {
        Operand result = writer_.undefined(type);
        for (uint32_t index = 0; index < whole.elementCount(); ++index)
            result = choose(operands[1], index, elementOf(whole, index), result);
        return result;
    }
    Operands elements;
    for (uint32_t index = 0; index < type.elementCount(); ++index) {
        if (value.op == Op::InsertElement) {
            elements.push_back(choose(operands[2], index, operands[1], elementOf(whole, index)));
            continue;
        }
        const uint32_t source = elementOf(operands[2], index).constant.value_or(0) % (2 * whole.elementCount());
        elements.push_back(elementOf(operands[source / whole.elementCount()], source % whole.elementCount()));
    }
    return writer_.join(type, elements);
}

}  // namespace dxlens::cpu::decode
