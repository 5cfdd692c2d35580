#include "core/ir/edit/clone.h"

#include "core/ir/builder.h"
#include "core/ir/edit/phis.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ir {
namespace {

bool isDebugCall(const Module& module, const Value& value) {
    return value.callee && module.nameOf(value.callee).starts_with("llvm.dbg.");
}

/// Copies the blocks of `source` into `destination`, behind `after`. `copies` maps the arguments beforehand.
/// The copies have no names, which could collide, and no calls that describe the original's variables.
std::vector<BlockId> copyBody(Module& module, FunctionId source, FunctionId destination, BlockId after,
                              ValueMap& copies) {
    llvm::DenseMap<BlockId, BlockId> blockCopies;
    std::vector<BlockId> blocks;
    std::vector<ValueId> instructions;
    for (const BlockId block : module[source].blocks) {
        after = module.addBlock(destination, after);
        blockCopies[block] = blocks.emplace_back(after);
        for (const ValueId id : module.instructions(block)) {
            if (isDebugCall(module, module[id]))
                continue;
            copies[id] = instructions.emplace_back(module.insert(module[id], after));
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
    return blocks;
}

std::vector<ValueId> callsToDefinitions(const Module& module, FunctionId function) {
    std::vector<ValueId> calls = module.instructions(function);
    std::erase_if(calls, [&](ValueId id) { return !module[id].callee || !module[module[id].callee].isDefined(); });
    return calls;
}

/// The size of each function once all its calls are inlined, capped at `limit`, which also stands for recursion.
class InlinedSizes {
public:
    InlinedSizes(const Module& module, size_t limit) : module_(module), limit_(limit) {}

    size_t of(FunctionId function, unsigned depth = 0) {
        constexpr unsigned kMaxCallDepth = 256;
        if (const auto [known, isNew] = sizes_.try_emplace(function, limit_); !isNew || depth == kMaxCallDepth)
            return known->second;
        size_t size = module_.instructions(function).size();
        for (const ValueId call : callsToDefinitions(module_, function))
            size = std::min(size + of(module_[call].callee, depth + 1), limit_);
        return sizes_[function] = size;
    }

private:
    const Module& module_;
    size_t limit_;
    llvm::DenseMap<FunctionId, size_t> sizes_;
};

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
    copyBody(module, original, id, {}, map);
    if (copies)
        *copies = std::move(map);
    return id;
}

BlockId splitBlock(Module& module, ValueId instruction) {
    const BlockId head = module[instruction].block;
    const BlockId tail = module.addBlock(module[head].function, head);
    for (ValueId id = instruction; id;) {
        const ValueId next = module.next(id);
        module.move(id, tail);
        id = next;
    }
    renamePredecessor(module, head, tail);
    return tail;
}

void inlineCall(Module& module, ValueId call, ValueMap* copies) {
    const FunctionId caller = module.functionOf(call);
    const FunctionId callee = module[call].callee;
    const BlockId head = module[call].block;
    const BlockId tail = splitBlock(module, call);

    ValueMap map;
    for (const auto [parameter, argument] : llvm::zip(module[callee].arguments, module[call].operands))
        map[parameter] = argument;
    const std::vector<BlockId> body = copyBody(module, callee, caller, head, map);
    Builder(module, head).branch(body.front());

    const BlockId entry = module[caller].blocks.front();
    for (const ValueId id : std::vector(module.instructions(body.front()).begin(), Module::InstructionIterator()))
        if (module[id].op == Op::Alloca && module[module[id].operands.front()].isConstant())
            module.move(id, entry, module[entry].first);

    Value result{.op = Op::Phi, .type = module[call].type};
    for (const BlockId block : body) {
        const ValueId last = module[block].last;
        if (module[last].op != Op::Ret)
            continue;
        result.operands.append(module[last].operands);
        result.targets.push_back(block);
        module.rewrite(last, {.op = Op::Br, .type = module[last].type, .targets{tail}});
    }
    if (result.operands.size() == 1)
        module.replaceUses(call, result.operands.front());
    else if (!module.typeOf(call).isVoid())
        module.replaceUses(call,
                           result.operands.empty() ? module.undef(result.type) : module.insert(result, tail, call));
    module.erase(call);
    if (copies)
        *copies = std::move(map);
}

bool inlineAllCalls(Module& module, FunctionId function, size_t maxInstructions) {
    if (InlinedSizes(module, maxInstructions + 1).of(function) > maxInstructions)
        return false;
    for (std::vector<ValueId> calls; !(calls = callsToDefinitions(module, function)).empty();)
        for (const ValueId call : llvm::reverse(calls))  // so that a split moves each instruction once
            inlineCall(module, call);
    return true;
}

}  // namespace dxlens::ir
