#include "core/ir/edit/clone.h"

#include "core/ir/debug_info.h"
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {
namespace {

/// Copies the blocks of `source` into `destination`. `copies` maps the arguments beforehand.
/// The copies have no names, which could collide, and no calls that describe the original's variables.
void copyBody(Module& module, FunctionId source, FunctionId destination, ValueMap& copies) {
    llvm::DenseMap<BlockId, BlockId> blockCopies;
    std::vector<ValueId> instructions;
    for (const BlockId block : module[source].blocks) {
        const BlockId copy = blockCopies[block] = module.addBlock(destination);
        for (const ValueId id : module.instructions(block)) {
            if (isDebugCall(module, module[id]))
                continue;
            copies[id] = instructions.emplace_back(module.insert(Value(module[id]), copy));
            for (const Attachment& attachment : module.attachments(id).vec())
                module.attach(instructions.back(), attachment.kind, attachment.node);
        }
    }
    for (const ValueId id : instructions) {
        const Value& copy = module[id];
        for (size_t position = 0; position < copy.operands.size(); ++position)
            if (const ValueId operand = copies.lookup(copy.operands[position]))
                module.setOperand(id, position, operand);
        for (size_t position = 0; position < copy.targets.size(); ++position)
            module.setTarget(id, position, blockCopies[copy.targets[position]]);
    }
}

}  // namespace

FunctionId cloneFunction(Module& module, FunctionId original, std::string_view name, ValueMap* copies) {
    const Function& source = module[original];
    const FunctionId id = module.addFunction(name, source.type, source.attributes);
    Function& clone = module.editFunction(id);
    clone.linkage = source.linkage;
    clone.hasUnnamedAddress = source.hasUnnamedAddress;
    clone.callingConvention = source.callingConvention;
    clone.alignment = source.alignment;

    ValueMap map;
    for (const auto [argument, copy] : llvm::zip(source.arguments, clone.arguments))
        map[argument] = copy;
    copyBody(module, original, id, map);
    if (copies)
        *copies = std::move(map);
    return id;
}

}  // namespace dxlens::ir
