#include "core/ir/verifier.h"

#include "core/ir/cfg.h"
#include "core/ir/debug_info.h"
#include "core/ir/limits.h"
#include "core/ir/type_rules.h"

#include <algorithm>
#include <llvm/ADT/BitVector.h>

namespace dxlens::ir {
namespace {

bool hasPossibleParts(const Module& module, const Type& type) {
    if (type.isPointer())
        return module[type.element].kind >= TypeKind::Integer;
    if (type.kind != TypeKind::Function)
        return true;
    return (module[type.element].isData() || module[type.element].isVoid()) &&
           std::ranges::all_of(type.members, [&](TypeId parameter) {
               return module[parameter].isData() || module[parameter].kind == TypeKind::Metadata;
           });
}

/// A type comes after its parts, so this needs no recursion, and may run before any code that has.
Error verifyTypes(const Module& module) {
    std::vector<Extent> extents(module.types.size());
    for (uint32_t index = 0; index < extents.size(); ++index) {
        const Type& type = module[TypeId{index}];
        if (type.element)
            extents[index].include(extents[type.element.index]);
        for (const TypeId member : type.members)
            extents[index].include(extents[member.index]);
        if (extents[index].isTooLarge())
            return failure("a type is nested more than {} levels deep, or is too large", kMaxNesting);
        if (!hasPossibleParts(module, type))
            return failure("a pointer or function type has a part that cannot hold data");
    }
    return Error::success();
}

class Verifier {
public:
    explicit Verifier(const Module& module)
        : module_(module), isSound_(module.valueCount()), positions_(module.valueCount()) {}

    Error run() {
        for (const ValueId global : module_.globals())
            isSound_.set(global.index);
        for (const FunctionId function : module_.functions())
            isSound_.set(module_[function].value.index);
        for (const ValueId global : module_.globals())
            for (const ValueId initializer : module_[global].operands)
                if (module_[initializer].type != module_.typeOf(global).element || !isSoundConstant(initializer))
                    return failure("the initializer of @{} does not fit it", module_.nameOf(global));
        for (const FunctionId function : module_.functions())
            if (module_[function].isDefined())
                DXLENS_TRY(verifyFunction(function));
        return verifyMetadata();
    }

private:
    /// Well typed, and built only from globals and functions that are still in the module.
    bool isSoundConstant(ValueId id) {
        if (isSound_.test(id.index))
            return true;
        const Value& value = module_[id];
        if (!value.isConstant() || value.kind == ValueKind::Global || value.kind == ValueKind::Function)
            return false;
        if (!std::ranges::all_of(value.operands, [&](ValueId operand) { return isSoundConstant(operand); }))
            return false;
        if (value.kind == ValueKind::ConstantExpr && !isWellTyped(module_, value))
            return false;
        isSound_.set(id.index);
        return true;
    }

    Error verifyMetadata() {
        for (uint32_t index = 0; index < module_.metadata.size(); ++index) {
            const Metadata& node = module_[MetadataId{index}];
            if (node.kind != MetadataKind::Value)
                continue;
            // Edits leave unreachable nodes behind, which may name what is gone; so only types are checked.
            if (!isWellTypedConstant(node.value))
                return failure("metadata holds a constant expression whose types do not fit");
        }
        for (const NamedMetadata& list : module_.metadata.named)
            if (!std::ranges::all_of(list.operands, [&](MetadataId operand) { return isNode(operand); }))
                return failure("!{} lists something that is no node", list.name);
        return Error::success();
    }

    bool isWellTypedConstant(ValueId id) const {
        const Value& value = module_[id];
        if (isSound_.test(id.index) || (value.kind != ValueKind::ConstantExpr && value.kind != ValueKind::Aggregate))
            return true;
        return std::ranges::all_of(value.operands, [&](ValueId operand) { return isWellTypedConstant(operand); }) &&
               (value.kind == ValueKind::Aggregate || isWellTyped(module_, value));
    }

    bool isNode(MetadataId id) const { return id && module_[id].kind >= MetadataKind::Tuple; }

    Error fault(ValueId id, std::string_view what) const {
        return failure("in function {}, instruction {} ({}) {}", module_.nameOf(function_),
                       positions_[id.index] - firstPosition_, nameOf(module_[id].op), what);
    }

    Error verifyFunction(FunctionId function) {
        function_ = function;
        firstPosition_ = nextPosition_;
        for (const BlockId block : module_[function].blocks)
            DXLENS_TRY(verifyShape(block));
        const Cfg cfg(module_, function);
        if (!cfg.predecessors(cfg.blocks().front()).empty())
            return failure("in function {}, a branch leads to the entry block", module_.nameOf(function));
        // Most functions have one block, and a tree for each would take longer than the rest of the check.
        std::optional<DominatorTree> tree;
        dominators_ = cfg.blocks().size() > 1 ? &tree.emplace(cfg) : nullptr;
        for (const BlockId block : cfg.blocks())
            for (const ValueId id : module_.instructions(block))
                DXLENS_TRY(verifyInstruction(id, cfg));
        return Error::success();
    }

    Error verifyShape(BlockId block) {
        if (!module_[block].last)
            return failure("in function {}, a block is empty", module_.nameOf(function_));
        bool isPastPhis = false;
        for (const ValueId id : module_.instructions(block)) {
            const Value& value = module_[id];
            positions_[id.index] = ++nextPosition_;
            if (isTerminator(value.op) != (id == module_[block].last))
                return fault(id, isTerminator(value.op) ? "ends its block early" : "leaves its block without an end");
            if (value.op == Op::Phi && isPastPhis)
                return fault(id, "is not at the top of its block");
            isPastPhis |= value.op != Op::Phi;
            for (const BlockId target : value.targets)
                if (!target || module_[target].function != function_)
                    return fault(id, "names a block that is not in the function");
        }
        return Error::success();
    }

    Error verifyInstruction(ValueId id, const Cfg& cfg) {
        const Value& value = module_[id];
        if (!isWellTyped(module_, value))
            return fault(id, "has operands or a result of the wrong type");
        if (value.callee && !isSound_.test(module_[value.callee].value.index))
            return fault(id, "calls a function that is not in the module");
        if (value.op == Op::Phi && !matchesPredecessors(value, cfg))
            return fault(id, "does not have one value for each edge into its block");
        for (size_t position = 0; position < value.operands.size(); ++position)
            if (!isAvailable(id, position))
                return fault(id, text("uses operand {} where it is not defined", position));
        if (value.location && module_[value.location].debugCode != kDebugLocation)
            return fault(id, "has a debug location that is none");
        for (const Attachment& attachment : module_.attachments(id))
            if (!isNode(attachment.node))
                return fault(id, "has metadata that is no node");
        return Error::success();
    }

    bool matchesPredecessors(const Value& phi, const Cfg& cfg) const {
        llvm::SmallVector<std::pair<BlockId, ValueId>, 4> incoming;
        for (size_t position = 0; position < phi.targets.size(); ++position)
            incoming.emplace_back(phi.targets[position], phi.operands[position]);
        std::ranges::sort(incoming);
        incoming.erase(std::unique(incoming.begin(), incoming.end()), incoming.end());
        llvm::SmallVector<BlockId, 4> predecessors(cfg.predecessors(phi.block));
        std::ranges::sort(predecessors);
        return std::ranges::equal(incoming, predecessors, {}, &std::pair<BlockId, ValueId>::first);
    }

    bool isAvailable(ValueId user, size_t position) {
        const Value& instruction = module_[user];
        const ValueId id = instruction.operands[position];
        const Value& operand = module_[id];
        if (operand.kind == ValueKind::Metadata)
            return true;
        if (operand.kind == ValueKind::Argument) {
            const std::vector<ValueId>& arguments = module_[function_].arguments;
            return operand.bits < arguments.size() && arguments[operand.bits] == id;
        }
        if (!operand.isInstruction())
            return isSoundConstant(id);
        if (module_.functionOf(id) != function_)
            return false;

        const bool isPhi = instruction.op == Op::Phi;
        const BlockId where = isPhi ? instruction.targets[position] : instruction.block;
        const bool comesFirst = isPhi || positions_[id.index] < positions_[user.index];
        if (operand.block == where)
            return comesFirst;
        if (dominators_->contains(where))
            return dominators_->dominates(operand.block, where);
        // LLVM allows anything in unreachable code. We still forbid cycles without a phi, which would trap a walk.
        return comesFirst || dominators_->contains(operand.block);
    }

    const Module& module_;
    llvm::BitVector isSound_;
    std::vector<uint32_t> positions_;
    uint32_t nextPosition_ = 0;
    uint32_t firstPosition_ = 0;
    FunctionId function_;
    const DominatorTree* dominators_ = nullptr;
};

}  // namespace

Error verify(const Module& module) {
    DXLENS_TRY(verifyTypes(module));
    return Verifier(module).run();
}

}  // namespace dxlens::ir
