#include "core/spirv/function.h"

#include "core/spirv/declared_call.h"
#include "core/spirv/handles.h"
#include "core/spirv/instructions.h"
#include "core/spirv/memory.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/stage_outputs.h"
#include "core/spirv/structure.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dxlens::spirv {
namespace {

using ir::BlockId;
using ir::ValueId;

constexpr uint32_t kMaxDepthWithCalls = 256;
constexpr size_t kMaxCases = 16383;  // SPIR-V's universal limit
// What it takes to find a function's structure, in the units of `Context::spend`.
constexpr uint64_t kWorkPerFunction = 64;
constexpr uint64_t kWorkPerBlock = 8;

/// The variables that carry a phi, a result, or a value whose definition no longer dominates its use. What is known
/// about a pointer or handle comes from the first operand that is stored.
class Slot {
public:
    bool isEmpty() const { return !variables_; }

    /// Makes variables that fit `model`, unless there are some. They hold zero until the first store.
    void declare(Emitter& code, const Operand& model) {
        if (variables_)
            return;
        variables_ = model;
        variables_->isUndefined = false;
        if (model.handle)
            variables_->handle->isUniform = false;
        for (Id& scalar : variables_->scalars)
            scalar = code.localVariable(code.typeOf(scalar), code.like(scalar, 0));
    }

    void store(Context& context, const Operand& value) {
        if (value.handle && value.handle->descriptor) {
            store(context, withDescriptorFields(context, value));
            return;
        }
        Emitter& code = context.code;
        context.spend(value.scalars.size());
        declare(code, value);
        if (checkMergeable(context, *variables_, value))
            for (const auto [variable, scalar] : llvm::zip(variables_->scalars, value.scalars))
                code.store(variable, scalar);
    }

    Operand load(Emitter& code) const {
        Operand value = *variables_;
        for (Id& scalar : value.scalars)
            scalar = code.load(scalar);
        return value;
    }

private:
    std::optional<Operand> variables_;
};

bool isAnnotation(std::string_view function) {
    return function.starts_with("llvm.dbg.") || function.starts_with("llvm.lifetime.");
}

class FunctionTranslator {
public:
    FunctionTranslator(Context& context, const dxil::Shader& owner, ir::FunctionId function, Structure structure)
        : context_(context), code_(context.code), owner_(owner), module_(owner.module), function_(module_[function]),
          structure_(std::move(structure)), layout_(context.layoutOf(owner)),
          values_(context.state.values.try_emplace(&owner, module_).first->second) {}

    Operand run(llvm::ArrayRef<Operand> arguments) {
        for (const auto [position, argument] : llvm::enumerate(function_.arguments))
            values_.setOperand(argument,
                               position < arguments.size() ? arguments[position] : zeroOf(module_[argument].type));
        scanUses();
        emit(structure_.body);
        return result_.isEmpty() ? zeroOf(module_[function_.type].element) : result_.load(code_);
    }

private:
    using SlotMap = llvm::DenseMap<ValueId, Slot*>;
    using Operands = llvm::SmallVector<Operand, 12>;  // enough for a call to Sample
    struct PhiCopy {
        Slot* phi;
        ValueId value;
    };

    Slot& slotOf(SlotMap& map, ValueId id) {
        Slot*& slot = map[id];
        if (!slot)
            slot = &slots_.emplace_back();
        return *slot;
    }

    /// Finds the copies of each edge, the values that need a Slot, and the members of structs that are read.
    void scanUses() {
        for (const BlockId block : function_.blocks) {
            noteRolledLoop(block);
            for (const ValueId id : module_.instructions(block)) {
                const ir::Value& value = module_[id];
                context_.spend(1 + value.operands.size());
                for (const auto [index, operand] : llvm::enumerate(value.operands)) {
                    const bool isPhi = value.op == ir::Op::Phi;
                    if (isPhi && needsCopy(operand))
                        copies_[{value.targets[index], block}].push_back({&slotOf(phis_, id), operand});
                    if (!isInScope(operand, isPhi ? value.targets[index] : block))
                        slotOf(escaping_, operand);
                    values_.addUse(operand, value);
                }
            }
        }
    }

    /// HLSL's `[loop]` is metadata on the jump back to the header.
    void noteRolledLoop(BlockId block) {
        const ValueId jump = module_[block].last;
        const ir::MetadataId hints = module_.attachment(jump, "llvm.loop");
        const auto forbidsUnrolling = [&](ir::MetadataId hint) {
            return hint && !module_[hint].operands.empty() && module_[hint].operands[0] &&
                   module_[module_[hint].operands[0]].string == "llvm.loop.unroll.disable";
        };
        if (!hints || llvm::none_of(module_[hints].operands, forbidsUnrolling))
            return;
        for (const BlockId target : module_[jump].targets)
            if (structure_.scopes.lookup(target).position <= structure_.scopes.lookup(block).position)
                rolledLoops_.insert(target);
    }

    /// An undefined number is zero, as everywhere. An undefined pointer or handle would match no other.
    bool needsCopy(ValueId incoming) const {
        const ir::Type& type = module_.typeOf(incoming);
        return !module_[incoming].isUndef() || type.isScalar() || type.isVector();
    }

    bool isInScope(ValueId id, BlockId use) const {
        const ir::Value& value = module_[id];
        return !value.isInstruction() || value.block == use || structure_.reaches(value.block, use);
    }

    Operand zeroOf(ir::TypeId type) {
        Operand zero = {context_.scalarTypes(owner_, type)};
        for (Id& scalar : zero.scalars)
            scalar = code_.constant(scalar, 0);
        return zero;
    }

    Operand operandOf(ValueId id) {
        if (const Id scalar = values_.scalarOf(id))
            return {{scalar}};
        const ir::Value& value = module_[id];
        switch (value.kind) {
        case ir::ValueKind::Instruction:
        case ir::ValueKind::Argument: {
            if (const Slot* slot = escaping_.lookup(id); slot && !slot->isEmpty() && !isInScope(id, block_))
                return slot->load(code_);
            const Operand* known = values_.findOperand(id);
            return known ? *known : zeroOf(value.type);
        }
        case ir::ValueKind::Integer:
        case ir::ValueKind::Float:
            values_.setScalar(id, code_.constant(context_.scalarType(module_[value.type]), value.bits));
            return {{values_.scalarOf(id)}};
        case ir::ValueKind::Global: return addressOfGlobal(context_, owner_, id);
        case ir::ValueKind::Aggregate:
        case ir::ValueKind::ConstantExpr: return compoundConstant(value);
        default: {
            Operand zero = zeroOf(value.type);
            zero.isUndefined = value.isUndef();
            return zero;
        }
        }
    }

    /// Incomplete after a refusal.
    Operands operandsOf(llvm::ArrayRef<ValueId> ids) {
        Operands operands;
        for (const ValueId id : ids) {
            if (const Id scalar = values_.scalarOf(id)) {
                operands.emplace_back().scalars.push_back(scalar);
                continue;
            }
            operands.push_back(operandOf(id));
            if (!context_.spend(operands.back().scalars.size() + 1))
                break;
        }
        return operands;
    }

    Operand compoundConstant(const ir::Value& value) {
        const llvm::SaveAndRestore deeper(context_.nesting, context_.nesting + 1);
        if (!checkNesting())
            return {};
        const auto operands = operandsOf(value.operands);
        if (context_.hasFailed())
            return {};
        if (value.kind == ir::ValueKind::ConstantExpr)
            return translateInstruction(context_, owner_, value, operands);
        Operand result;
        for (const Operand& part : operands)
            llvm::append_range(result.scalars, part.scalars);
        return result;
    }

    bool checkNesting() {
        if (context_.nesting > kMaxDepthWithCalls)
            context_.refuse("calls and branches nest more than {} deep; recursion has no Vulkan form",
                            kMaxDepthWithCalls);
        return !context_.hasFailed();
    }

    void emit(const Sequence& steps) {
        const llvm::SaveAndRestore deeper(context_.nesting, context_.nesting + 1);
        for (const Step* step : steps) {
            if (!checkNesting())
                return;
            block_ = step->block;
            switch (step->kind) {
            case Step::Kind::Code: emitCode(); break;
            case Step::Kind::Jump: emitJump(*step); break;
            case Step::Kind::Branch: emitBranch(*step); break;
            case Step::Kind::Guard: code_.branch(isTarget(step->block), [&] { emit(step->arms[0]); }); break;
            case Step::Kind::Loop: emitLoop(*step); break;
            }
        }
    }

    void emitLoop(const Step& step) {
        const auto body = [&](Id exit) {
            const llvm::SaveAndRestore inLoop(loopExit_, exit);
            emit(step.arms[0]);
            return step.testsTarget ? isTarget(step.block) : 0;
        };
        code_.loop(body, !rolledLoops_.contains(step.block));
    }

    Id targetVariable() {
        if (!target_) {
            target_ = code_.localVariable(code_.uintType());
            code_.name(target_, "target");
        }
        return target_;
    }

    Id isTarget(BlockId block) { return code_.equals(code_.load(targetVariable()), block.index); }

    const ir::Value& terminator() const { return module_[module_[block_].last]; }

    void emitJump(const Step& jump) {
        if (terminator().op == ir::Op::Ret && !terminator().operands.empty()) {
            if (const Operand result = operandOf(terminator().operands[0]); !result.isUndefined)
                result_.store(context_, result);
        } else if (const auto edge = copies_.find({jump.block, jump.target}); edge != copies_.end()) {
            for (const PhiCopy& copy : edge->second)
                if (!context_.hasFailed())
                    copy.phi->store(context_, operandOf(copy.value));
        }
        if (jump.recordsTarget) {
            const Id variable = targetVariable();
            code_.store(variable, code_.u32(jump.target.index));
        }
        if (jump.breaksLoop)
            code_.jump(loopExit_);
    }

    void emitBranch(const Step& step) {
        const ir::Value& branch = terminator();
        const Id selector = operandOf(branch.operands[0]).first();
        if (branch.op == ir::Op::Switch) {
            emitSwitch(step, code_.toBits(selector));
            return;
        }
        const size_t taken = step.arms[0].front()->target == branch.targets[0] ? 0 : 1;
        code_.branch(selector, [&] { emit(step.arms[taken]); }, [&] { emit(step.arms[1 - taken]); });
    }

    void emitSwitch(const Step& step, Id selector) {
        const ir::Value& branch = terminator();
        if (branch.operands.size() > kMaxCases)
            context_.refuse("a switch with more than {} cases has no Vulkan form", kMaxCases);
        llvm::DenseMap<BlockId, Id> labels;
        for (const Sequence& arm : step.arms)
            labels[arm.front()->target] = code_.newId();
        Ids operands = {selector, labels[branch.targets[0]]};
        for (size_t index = 1; index < branch.operands.size(); ++index) {
            const uint64_t number = module_[branch.operands[index]].bits;
            operands.push_back(llvm::Lo_32(number));
            if (code_.widthOf(selector) == 64)
                operands.push_back(llvm::Hi_32(number));
            operands.push_back(labels[branch.targets[index]]);
        }
        const Id merge = code_.newId();
        code_.statement(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
        code_.terminate(spv::OpSwitch, operands);
        for (const Sequence& arm : step.arms) {
            code_.label(labels[arm.front()->target]);
            emit(arm);
            code_.jump(merge);
        }
        code_.label(merge);
    }

    void emitCode() {
        for (const ValueId id : module_.instructions(block_)) {
            if (isTerminator(module_[id].op) || context_.hasFailed())
                break;
            define(id, translate(id));
        }
        storeHeldPosition(context_);
    }

    /// The code that uses a value relies on its having all the scalars of its type.
    void define(ValueId id, Operand&& result) {
        if (!result.handle && result.scalars.size() != layout_.countOf(module_[id].type))
            context_.refuse("{} has a result of the wrong type", nameOf(module_[id].op));
        if (Slot* slot = escaping_.lookup(id); slot && !code_.areConstant(result.scalars)) {
            slot->store(context_, result);
            values_.setOperand(id, std::move(result));
        } else if (result.isPlainScalar()) {
            values_.setScalar(id, result.first());
        } else {
            values_.setOperand(id, std::move(result));
        }
    }

    Operand translate(ValueId id) {
        const ir::Value& value = module_[id];
        if (value.op == ir::Op::Phi) {
            Slot& slot = slotOf(phis_, id);
            if (slot.isEmpty())
                slot.declare(code_, zeroOf(value.type));
            return slot.load(code_);
        }
        if (value.op == ir::Op::Call)
            return translateCall(id);
        const auto operands = operandsOf(value.operands);
        code_.setPrecise(!value.has(ir::kFast));
        return context_.hasFailed() ? Operand{} : translateInstruction(context_, owner_, value, operands);
    }

    Operand translateCall(ValueId id) {
        const ir::Value& call = module_[id];
        const dxil::DxOp op = dxil::opcodeOf(module_, id);
        if (op == dxil::DxOp::None && isAnnotation(module_.nameOf(call.callee)))
            return {};
        const auto operands = operandsOf(call.operands);
        if (context_.hasFailed())
            return {};
        if (op != dxil::DxOp::None) {
            code_.setPrecise(static_cast<bool>(module_.attachment(id, "dx.precise")));
            return translateOperation({.context = context_,
                                       .owner = owner_,
                                       .id = id,
                                       .op = op,
                                       .arguments = llvm::ArrayRef(operands).drop_front(),
                                       .resultTypes = context_.scalarTypes(owner_, call.type),
                                       .usedMembers = values_.usedMembersOf(id)});
        }
        if (module_[call.callee].isDefined())
            return inlineFunction(context_, owner_, call.callee, operands);
        return callDeclared(context_, owner_, call.callee, operands);
    }

    Context& context_;
    Emitter& code_;
    const dxil::Shader& owner_;
    const ir::Module& module_;
    const ir::Function& function_;
    Structure structure_;
    const ScalarLayout& layout_;
    ValueTable& values_;

    std::deque<Slot> slots_;
    SlotMap escaping_;  ///< the values that are used where their definition is out of scope
    SlotMap phis_;
    llvm::DenseMap<std::pair<BlockId, BlockId>, llvm::SmallVector<PhiCopy, 2>> copies_;
    std::set<BlockId> rolledLoops_;  ///< by their headers
    Slot result_;
    BlockId block_;
    Id target_ = 0;
    Id loopExit_ = 0;
};

}  // namespace

Operand inlineFunction(Context& context, const dxil::Shader& owner, ir::FunctionId function,
                       llvm::ArrayRef<Operand> arguments) {
    if (!context.spend(kWorkPerFunction + kWorkPerBlock * owner.module[function].blocks.size()))
        return {};
    Expected<Structure> structure = structureFunction(owner.module, function);
    if (!structure) {
        context.refuse("{}", messageOf(structure.takeError()));
        return {};
    }
    return FunctionTranslator(context, owner, function, std::move(*structure)).run(arguments);
}

}  // namespace dxlens::spirv
