#include "tests/raytracing/record_machine.h"

#include "core/dxil/handles.h"
#include "core/patch/passes/records/patch_records.h"

#include <stdexcept>

namespace dxlens::raytracing {

using dxil::DxOp;
using ir::Op;
using ir::ValueId;

ir::FunctionId findDefinition(const dxil::Shader& library, std::string_view name) {
    for (const ir::FunctionId function : library.module.functions())
        if (library.module[function].isDefined() && dxil::unmangled(library.module.nameOf(function)) == name)
            return function;
    return {};
}

RecordMachine::RecordMachine(const dxil::Shader& library, std::string_view function)
    : library_(library), module_(library.module), function_(findDefinition(library, function)) {
    if (!function_)
        throw std::runtime_error(text("there is no function {}", function));
}

uint64_t RecordMachine::evaluate(ValueId id) const {
    const ir::Value& value = module_[id];
    if (!value.isInstruction())
        return value.bits;
    const auto operand = [&](size_t position) { return evaluate(value.operands[position]); };
    const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(module_.typeOf(id).bits);
    switch (value.op) {
    case Op::Add: return (operand(0) + operand(1)) & mask;
    case Op::Sub: return (operand(0) - operand(1)) & mask;
    case Op::Mul: return (operand(0) * operand(1)) & mask;
    case Op::Shl: return (operand(0) << operand(1)) & mask;
    case Op::UDiv: return operand(0) / operand(1);
    case Op::LShr: return operand(0) >> operand(1);
    case Op::And: return operand(0) & operand(1);
    case Op::Or: return operand(0) | operand(1);
    case Op::ZExt:
    case Op::Trunc:
    case Op::BitCast: return operand(0) & mask;
    case Op::ICmp: return value.predicate == ir::Predicate::ULt ? operand(0) < operand(1) : operand(0) > operand(1);
    case Op::Select: return operand(operand(0) != 0 ? 1 : 2);
    case Op::Load: return input;
    case Op::Call: return evaluateCall(id);
    case Op::ExtractValue: return evaluatePart(value);
    default: throw std::runtime_error(text("cannot evaluate {}", nameOf(value.op)));
    }
}

uint64_t RecordMachine::evaluateCall(ValueId id) const {
    const ir::Value& call = module_[id];
    if (module_.nameOf(call.callee) == patch::kRecordOffsetFunction)
        return kRecordOffset;
    if (dxil::opcodeOf(module_, id) == DxOp::MakeDouble)
        return evaluate(call.operands[1]) | evaluate(call.operands[2]) << 32;
    return input;
}

uint64_t RecordMachine::evaluatePart(const ir::Value& extraction) const {
    const ir::Value& load = module_[extraction.operands[0]];
    const dxil::Resource& source = resourceOf(load.operands[1]);
    if (source.space != patch::kTableSpace)
        throw std::runtime_error(source.name + " is still read");
    const bool isTable = source.resourceClass() == dxil::ResourceClass::Srv;
    const uint64_t byte = evaluate(load.operands[2]) * (isTable ? 1 : 16) + 4 * extraction.indices[0];
    if (!isTable)
        return std::map<uint64_t, uint32_t>{{16, samplerHeapStart}, {24, resourceHeapStart}}.at(byte);
    return table.contains(byte) ? table.at(byte) : (byte + 2) << 16 | byte;
}

const dxil::Resource& RecordMachine::resourceOf(ValueId handle) const {
    return library_.resources.at(dxil::resolveHandle(library_, handle).sources.front().resource);
}

std::vector<ValueId> RecordMachine::ownCalls(DxOp op) const {
    std::vector<ValueId> calls = dxil::collectCalls(module_, function_, op);
    std::erase_if(calls,
                  [&](ValueId call) { return resourceOf(module_[call].operands[1]).space == patch::kTableSpace; });
    return calls;
}

std::vector<uint64_t> RecordMachine::operands(Op op, size_t position) const {
    std::vector<uint64_t> values;
    for (const ValueId instruction : module_.instructions(function_))
        if (module_[instruction].is(op))
            values.push_back(evaluate(module_[instruction].operands[position]));
    return values;
}

std::vector<uint64_t> RecordMachine::operands(DxOp op, size_t position) const {
    std::vector<uint64_t> values;
    for (const ValueId call : ownCalls(op))
        values.push_back(evaluate(module_[call].operands[position]));
    return values;
}

std::vector<RecordMachine::Descriptor> RecordMachine::descriptors(DxOp op, size_t position) const {
    std::vector<Descriptor> found;
    for (const ValueId call : ownCalls(op)) {
        const ValueId handle = module_[call].operands[position];
        const dxil::HandleSource source = dxil::resolveHandle(library_, handle).sources.front();
        const Descriptor descriptor{resourceOf(handle).name,
                                    source.isNonUniform ? evaluate(module_[source.pointer].operands.back()) : 0};
        if (!llvm::is_contained(found, descriptor))
            found.push_back(descriptor);
    }
    return found;
}

std::vector<std::string> RecordMachine::tablesRead() const {
    std::vector<std::string> names;
    for (const size_t position : dxil::resourcesUsedBy(library_, function_))
        if (const dxil::Resource& resource = library_.resources[position]; resource.name.ends_with("ShaderTable"))
            names.push_back(text("{} {}", resource.name, resource.binding()));
    return names;
}

}  // namespace dxlens::raytracing
