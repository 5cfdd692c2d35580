#include "core/dxil/derived/counters.h"

#include "core/dxil/calls.h"
#include "core/dxil/derived/function_flags.h"
#include "core/ir/data_layout.h"
#include "core/ir/pointers.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::dxil {
namespace {

std::string_view counterOf(const ir::Value& instruction) {
    using enum ir::Op;
    const ir::Op op = instruction.op;
    if (ir::isFloatBinary(op) || (op >= FPToUI && op <= FPExt) || op == FCmp)
        return "floats";
    if (llvm::is_contained({Add, Sub, Mul, SDiv, SRem, AShr, Trunc, SExt, ICmp}, op))
        return "ints";
    if (ir::isBinary(op) || op == ZExt)
        return "uints";
    if (op == AtomicRmw || op == CmpXchg)
        return "atomic";
    if (op == Br && !instruction.operands.empty())
        return "branches";
    return op == Fence ? "fence" : "";
}

struct ArrayCounters {
    std::string_view bytes;
    std::string_view accesses;
};

/// Empty names for all but a writable array that is local, static or group-shared.
ArrayCounters countersOfVariable(const ir::Module& module, ir::ValueId id) {
    const ir::Value& variable = module[id];
    const ir::Type& pointer = module[variable.type];
    if (!pointer.isPointer() || !module[pointer.element].isArray())
        return {};
    if (variable.is(ir::Op::Alloca))
        return {"array_local_bytes", "array_local_ldst"};
    if (variable.kind != ir::ValueKind::Global)
        return {};
    if (pointer.addressSpace == kGroupSharedAddressSpace)
        return {"array_tgsm_bytes", "array_tgsm_ldst"};
    const ir::Global& global = module.global(id);
    if (global.isConstant || global.linkage != ir::Linkage::Internal)
        return {};
    return {"array_static_bytes", "array_static_ldst"};
}

}  // namespace

Counters countInstructions(const ir::Module& module) {
    const ir::DataLayout layout(module);
    Counters counters;
    const auto countBytes = [&](ir::ValueId variable) {
        counters[countersOfVariable(module, variable).bytes] += layout.sizeOf(module.typeOf(variable).element);
    };
    for (const ir::ValueId global : module.globals())
        countBytes(global);
    for (const ir::FunctionId function : module.functions()) {
        for (const ir::ValueId id : module.instructions(function)) {
            const ir::Value& instruction = module[id];
            ++counters["insts"];
            ++counters[counterOf(instruction)];
            if (instruction.is(ir::Op::Alloca))
                countBytes(id);
            if (instruction.is(ir::Op::Load) || instruction.is(ir::Op::Store))
                ++counters[countersOfVariable(module, ir::baseOf(module, instruction.operands.back())).accesses];
            if (const OpCall call(module, id); call)
                for (const llvm::StringRef counter : llvm::split(call.info().counters, ' '))
                    ++counters[counter];
        }
    }
    std::erase_if(counters, [](const auto& counter) { return counter.first.empty() || counter.second == 0; });
    return counters;
}

}  // namespace dxlens::dxil
