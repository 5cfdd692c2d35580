#include "core/spirv/function.h"

#include "core/spirv/instructions.h"
#include "core/spirv/memory.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/structure.h"

#include <cstddef>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dxlens::spirv {
namespace {

using ir::BlockId;
using ir::ValueId;

constexpr uint32_t kMaxDepthWithCalls = 256;
constexpr size_t kMaxCases = 16383;  // SPIR-V's universal limit

/// The variables that carry a phi, a result, or a value whose definition no longer dominates its use. What is known
/// about a pointer or handle comes from the first operand that is stored.
class Slot {
public:
    bool isEmpty() const { return !variables_; }

    void store(Context& context, const Operand& value) {
        Emitter& code = context.code;
        if (!variables_) {
            variables_ = value;
            variables_->isUndefined = false;
            if (value.handle)
                variables_->handle->isUniform = false;
            for (Id& scalar : variables_->scalars)
                scalar = code.localVariable(code.typeOf(scalar));
        }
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

Operand callByName(Context& context, std::string_view name, llvm::ArrayRef<Operand> arguments,
                   llvm::function_ref<bool(const dxil::Shader&, ir::FunctionId)> fitsCall) {
    const std::string_view plainName = dxil::unmangled(name);
    if (name == "dx.break")
        return {{context.code.boolean(true)}};
    if (plainName == "Fallback_ShaderRecordOffset")
        return {{context.recordWord(context.code.u32(offsetof(RecordHeader, tableOffset) / 4))}};
    for (const dxil::ShaderPtr& library : context.options.libraries) {
        const ir::FunctionId function = library->module.findFunction(name);
        if (!function || !library->module[function].isDefined() ||
            library->module[function].linkage == ir::Linkage::Internal)
            continue;
        if (fitsCall(*library, function))
            return inlineFunction(context, *library, function, arguments);
        context.refuse("{} has other parameters in {} than its caller expects", plainName, library->path);
    }
    context.refuse("it calls {}, which no given library defines; add the library that exports it", plainName);
    return {};
}

class FunctionTranslator {
public:
    FunctionTranslator(Context& context, const dxil::Shader& owner, ir::FunctionId function, Structure structure)
        : context_(context), code_(context.code), owner_(owner), module_(owner.module), function_(module_[function]),
          structure_(std::move(structure)) {}

    Operand run(llvm::ArrayRef<Operand> arguments) {
        for (const auto [argument, operand] : llvm::zip(function_.arguments, arguments))
            values_[argument] = operand;
        scanUses();
        emit(structure_.body);
        return result_.isEmpty() ? zeroOf(module_[function_.type].element) : result_.load(code_);
    }

private:
    struct PhiCopy {
        ValueId phi;
        ValueId value;
    };

    /// Finds the copies of each edge, and the values that need a Slot.
    void scanUses() {
        for (const BlockId block : function_.blocks) {
            for (const ValueId id : module_.instructions(block)) {
                const ir::Value& value = module_[id];
                context_.spend(1);
                for (const auto [index, operand] : llvm::enumerate(value.operands)) {
                    const bool isPhi = value.op == ir::Op::Phi;
                    if (isPhi && !module_[operand].isUndef())
                        copies_[{value.targets[index], block}].push_back({id, operand});
                    if (!isInScope(operand, isPhi ? value.targets[index] : block))
                        escaping_.try_emplace(operand);
                }
            }
        }
    }

    bool isInScope(ValueId id, BlockId use) const {
        return !module_[id].isInstruction() || structure_.reaches(module_[id].block, use);
    }

    Operand zeroOf(ir::TypeId type) {
        Operand zero = {context_.scalarTypes(owner_, type)};
        for (Id& scalar : zero.scalars)
            scalar = code_.constant(scalar, 0);
        return zero;
    }

    Operand operandOf(ValueId id) {
        const ir::Value& value = module_[id];
        switch (value.kind) {
        case ir::ValueKind::Instruction:
        case ir::ValueKind::Argument: {
            if (const auto slot = escaping_.find(id);
                slot != escaping_.end() && !slot->second.isEmpty() && !isInScope(id, block_))
                return slot->second.load(code_);
            const auto known = values_.find(id);
            return known == values_.end() ? zeroOf(value.type) : known->second;
        }
        case ir::ValueKind::Integer:
        case ir::ValueKind::Float: return {{code_.constant(context_.scalarType(module_[value.type]), value.bits)}};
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

    llvm::SmallVector<Operand, 4> operandsOf(llvm::ArrayRef<ValueId> ids) {
        llvm::SmallVector<Operand, 4> operands;
        for (const ValueId id : ids) {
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
            case Step::Kind::Loop:
                code_.loop([&](Id exit) {
                    const llvm::SaveAndRestore inLoop(loopExit_, exit);
                    emit(step->arms[0]);
                    return step->testsTarget ? isTarget(step->block) : 0;
                });
                break;
            }
        }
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
                phis_[copy.phi].store(context_, operandOf(copy.value));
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
                return;
            Operand result = translate(id);
            if (const auto slot = escaping_.find(id); slot != escaping_.end() && !isConstant(result))
                slot->second.store(context_, result);
            values_[id] = std::move(result);
        }
    }

    bool isConstant(const Operand& operand) const {
        return llvm::all_of(operand.scalars, [&](Id scalar) { return code_.constantOf(scalar).has_value(); });
    }

    Operand translate(ValueId id) {
        const ir::Value& value = module_[id];
        if (value.op == ir::Op::Phi) {
            Slot& slot = phis_[id];
            if (slot.isEmpty())
                slot.store(context_, zeroOf(value.type));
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
        const std::string_view name = module_.nameOf(call.callee);
        if (name.starts_with("llvm.dbg.") || name.starts_with("llvm.lifetime."))
            return {};
        const auto operands = operandsOf(call.operands);
        if (context_.hasFailed())
            return {};
        if (dxil::opcodeOf(module_, id) != dxil::DxOp::None) {
            code_.setPrecise(static_cast<bool>(module_.attachment(id, "dx.precise")));
            return translateOperation(context_, owner_, id, llvm::ArrayRef(operands).drop_front());
        }
        if (module_[call.callee].isDefined())
            return inlineFunction(context_, owner_, call.callee, operands);
        Operand result = callByName(context_, name, operands, [&](const dxil::Shader& library, ir::FunctionId callee) {
            return flatSignature(library, callee) == flatSignature(owner_, call.callee);
        });
        if (!module_[call.type].isVoid() && !result.handle &&
            result.scalars.size() != context_.layoutOf(owner_).countOf(call.type))
            context_.refuse("{} is declared with the wrong result", dxil::unmangled(name));
        return result;
    }

    /// The scalar types of a function's result and parameters, which can be compared between modules.
    std::vector<Ids> flatSignature(const dxil::Shader& shader, ir::FunctionId function) {
        const ir::Type& type = shader.module[shader.module[function].type];
        std::vector<Ids> types = {context_.scalarTypes(shader, type.element)};
        for (const ir::TypeId parameter : type.members)
            types.push_back(context_.scalarTypes(shader, parameter));
        return types;
    }

    Context& context_;
    Emitter& code_;
    const dxil::Shader& owner_;
    const ir::Module& module_;
    const ir::Function& function_;
    Structure structure_;

    llvm::DenseMap<ValueId, Operand> values_;
    llvm::DenseMap<ValueId, Slot> escaping_;
    llvm::DenseMap<ValueId, Slot> phis_;
    llvm::DenseMap<std::pair<BlockId, BlockId>, llvm::SmallVector<PhiCopy, 2>> copies_;
    Slot result_;
    BlockId block_;
    Id target_ = 0;
    Id loopExit_ = 0;
};

}  // namespace

Operand inlineFunction(Context& context, const dxil::Shader& owner, ir::FunctionId function,
                       llvm::ArrayRef<Operand> arguments) {
    Expected<Structure> structure = structureFunction(owner.module, function);
    if (!structure) {
        context.refuse("{}", messageOf(structure.takeError()));
        return {};
    }
    return FunctionTranslator(context, owner, function, std::move(*structure)).run(arguments);
}

}  // namespace dxlens::spirv
