#include "core/raytracing/stack_liveness.h"

#include <algorithm>

namespace dxlens::raytracing {

CallLiveness::CallLiveness(const ir::Module& module, ir::FunctionId function, llvm::ArrayRef<ir::ValueId> instructions,
                           llvm::ArrayRef<ir::ValueId> calls)
    : liveness_(module, function), calls_(calls) {
    uint32_t nearStart = 0;  // the position of the block's last call, else that of its start
    for (uint32_t position = 0; position < instructions.size(); ++position) {
        const ir::ValueId id = instructions[position];
        const ir::Value& instruction = module[id];
        if (id == module[instruction.block].first)
            nearStart = position;
        for (const ir::ValueId operand : instruction.operands)
            if (!module[operand].isConstant() &&
                (instruction.is(ir::Op::Phi) || module[operand].block != instruction.block ||
                 liveness_.positionOf(operand) < nearStart))
                usedFarAway_.insert(operand);
        if (callPositions_.size() < calls.size() && id == calls[callPositions_.size()]) {
            callPositions_.push_back(position);
            nearStart = position;
        }
    }
}

std::vector<size_t> CallLiveness::callsCrossed(ir::ValueId definition, llvm::ArrayRef<ir::Use> uses) {
    std::vector<size_t> crossed;
    for (const ir::LiveSpan& span : liveness_.spansOf(definition, uses))
        for (size_t call = std::ranges::lower_bound(callPositions_, span.begin) - callPositions_.begin();
             call < calls_.size() && callPositions_[call] < span.end; ++call)
            if (calls_[call] != definition)
                crossed.push_back(call);
    return crossed;
}

}  // namespace dxlens::raytracing
