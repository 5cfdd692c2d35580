#include "core/raytracing/stack_liveness.h"

#include <algorithm>
#include <utility>

namespace dxlens::raytracing {

CallLiveness::CallLiveness(const ir::Module& module, ir::FunctionId function, llvm::ArrayRef<ir::ValueId> calls)
    : module_(module), cfg_(module, function), callsInBlock_(cfg_.blocks().size()),
      liveOutInQuery_(cfg_.blocks().size()) {
    uint32_t position = 0;
    for (const ir::ValueId instruction : module.instructions(function))
        positions_[instruction] = position++;
    for (size_t index = 0; index < calls.size(); ++index)
        callsInBlock_[cfg_.indexOf(module[calls[index]].block)].push_back({positions_[calls[index]], index});
}

std::vector<size_t> CallLiveness::callsCrossed(ir::ValueId definition, llvm::ArrayRef<Use> uses) {
    ++query_;
    const ir::BlockId home = definition ? module_[definition].block : ir::BlockId{};
    const uint32_t defined = definition ? positions_.lookup(definition) : 0;
    std::vector<size_t> crossed;
    llvm::SmallVector<ir::BlockId, 8> liveOut;

    const auto walkUp = [&](ir::BlockId block, uint32_t end) {
        const bool meetsDefinition = block == home && defined < end;
        for (const Call& call : callsInBlock_[cfg_.indexOf(block)])
            if (call.position < end && (!meetsDefinition || call.position > defined))
                crossed.push_back(call.index);
        if (!meetsDefinition)
            liveOut.append(cfg_.predecessors(block).begin(), cfg_.predecessors(block).end());
    };
    for (const Use& use : uses) {
        if (use.from)
            liveOut.push_back(use.from);
        else
            walkUp(module_[use.instruction].block, positions_.lookup(use.instruction));
    }
    while (!liveOut.empty()) {
        const ir::BlockId block = liveOut.pop_back_val();
        if (std::exchange(liveOutInQuery_[cfg_.indexOf(block)], query_) != query_)
            walkUp(block, UINT32_MAX);
    }
    std::ranges::sort(crossed);
    crossed.erase(std::ranges::unique(crossed).begin(), crossed.end());
    return crossed;
}

}  // namespace dxlens::raytracing
