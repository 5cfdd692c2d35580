#include "core/ir/edit/phis.h"

namespace dxlens::ir {

llvm::SmallVector<ValueId, 8> phisOf(const Module& module, BlockId block) {
    llvm::SmallVector<ValueId, 8> phis;
    for (ValueId id = module[block].first; id && module[id].op == Op::Phi; id = module.next(id))
        phis.push_back(id);
    return phis;
}

void renamePredecessor(Module& module, BlockId from, BlockId to) {
    for (const BlockId successor : module.successors(to))
        for (const ValueId phi : phisOf(module, successor))
            for (size_t position = 0; position < module[phi].targets.size(); ++position)
                if (module[phi].targets[position] == from)
                    module.setTarget(phi, position, to);
}

void dropIncoming(Module& module, BlockId block, BlockId from, size_t keptEdges) {
    for (const ValueId phi : phisOf(module, block)) {
        const Value& old = module[phi];
        Value kept{.op = Op::Phi, .type = old.type};
        size_t edges = 0;
        for (size_t position = 0; position < old.targets.size(); ++position) {
            if (old.targets[position] != from || edges++ < keptEdges) {
                kept.operands.push_back(old.operands[position]);
                kept.targets.push_back(old.targets[position]);
            }
        }
        module.rewrite(phi, std::move(kept));
    }
}

}  // namespace dxlens::ir
