#include "core/dxil/opcodes.h"

#include <array>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::dxil {
namespace {

constexpr OpInfo kOps[] = {
#define DXIL_OP(number, name, className, family, effect, ...)                                                          \
    {DxOp::name, #name, className, OpFamily::family, OpEffect::effect, __VA_ARGS__},
#include "core/dxil/opcodes.def"
#undef DXIL_OP
};

constexpr auto kOpsByNumber = [] {
    std::array<const OpInfo*, static_cast<size_t>(std::end(kOps)[-1].op) + 1> table{};
    for (const OpInfo& info : kOps)
        table[static_cast<size_t>(info.op)] = &info;
    return table;
}();

}  // namespace

const OpInfo* findOp(uint64_t number) {
    return number < kOpsByNumber.size() ? kOpsByNumber[number] : nullptr;
}

const OpInfo& infoOf(DxOp op) {
    return *kOpsByNumber[static_cast<size_t>(op)];
}

llvm::SmallVector<OpParameter, 16> parametersOf(const OpInfo& info) {
    llvm::SmallVector<OpParameter, 16> parameters;
    for (llvm::StringRef item : llvm::split(info.parameters, ' ')) {
        const bool isConstant = item.consume_back("!");
        if (const auto [type, name] = item.split(':'); !type.empty())
            parameters.push_back({type, name, isConstant});
    }
    return parameters;
}

DxOp opcodeOf(const ir::Module& module, ir::ValueId value) {
    const ir::Value& call = module[value];
    if (!call.callee || call.operands.empty() || call.has(ir::kUnrecognized) ||
        !module.nameOf(call.callee).starts_with("dx.op."))
        return DxOp::None;
    const OpInfo* info = findOp(module.integerOf(call.operands.front()).value_or(~0ULL));
    return info ? info->op : DxOp::None;
}

std::vector<ir::ValueId> collectCalls(const ir::Module& module, llvm::ArrayRef<ir::FunctionId> functions, DxOp op) {
    std::vector<ir::ValueId> calls;
    for (const ir::FunctionId function : functions)
        for (const ir::BlockId block : module[function].blocks)
            for (const ir::ValueId id : module.instructions(block))
                if (opcodeOf(module, id) == op)
                    calls.push_back(id);
    return calls;
}

std::vector<ir::ValueId> collectCalls(const ir::Module& module, DxOp op) {
    return collectCalls(module, module.functions(), op);
}

}  // namespace dxlens::dxil
