#include "core/dxil/load.h"
#include "core/dxil/op_types.h"
#include "core/dxil/signature_access.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace dxlens::dxil {
namespace {

constexpr Version kNewestShaderModel = {6, 9};

Error verifyAccess(const ir::Module& module, const EntryPoint& entry, const SignatureAccess& access) {
    const std::string_view name = infoOf(access.op).name;
    const OpCall call(module, access.call);
    if (!call.constant(OpRole::Element) || !call.constant(OpRole::Column))
        return failure("the element or column of {} is not a constant", name);
    const Signature& signature = entry.signature(access.signature);
    if (access.element >= signature.size())
        return failure("{} names element {}, but the {} signature has {}", name, access.element,
                       nameOf(access.signature), counted(signature.size(), "element"));
    const SignatureElement& element = signature[access.element];
    if (access.row.value_or(0) >= element.rows || access.col >= element.cols)
        return failure("{} reaches row {}, column {} of {}, which has {} by {}", name, access.row.value_or(0),
                       access.col, element.displayName(), element.rows, element.cols);
    return Error::success();
}

class CallVerifier {
public:
    explicit CallVerifier(const Shader& shader) : shader_(shader), module_(shader.module) {}

    std::vector<BadInstruction> run() && {
        for (const ir::FunctionId function : module_.functions())
            for (const ir::BlockId block : module_[function].blocks)
                for (const ir::ValueId id : module_.instructions(block))
                    if (const ir::Value& call = module_[id]; call.callee && !call.has(ir::kUnrecognized) &&
                                                             module_.nameOf(call.callee).starts_with("dx.op."))
                        note(id, verifyCall(id));
        if (!signatureCalls_.empty())
            for (const EntryPoint& entry : shader_.entries)
                verifyAccessesOf(entry);
        return std::move(found_);
    }

private:
    void verifyAccessesOf(const EntryPoint& entry) {
        for (const ir::FunctionId function : functionsOf(shader_, entry))
            if (const auto calls = signatureCalls_.find(function); calls != signatureCalls_.end())
                for (const ir::ValueId id : calls->second)
                    note(id, verifyAccess(module_, entry, *signatureAccess(module_, id, entry.stage)));
    }

    void note(ir::ValueId id, Error fault) {
        if (!fault)
            return;
        const std::string reason = messageOf(std::move(fault));
        if (noted_.insert(id).second)
            found_.push_back({id, kindOf(id),
                              text("in function {}, {}", unmangled(module_.nameOf(module_.functionOf(id))), reason)});
    }

    BadInstruction::Kind kindOf(ir::ValueId id) const {
        using enum BadInstruction::Kind;
        const DxOp op = opcodeOf(module_, id);
        if (op == DxOp::None)
            return shader_.shaderModel > kNewestShaderModel ? TooNew : Harmful;
        const bool onlyReads = infoOf(op).effect == OpEffect::ReadNone || infoOf(op).effect == OpEffect::ReadOnly;
        return onlyReads && !module_[module_[id].type].isVoid() && !module_.isUsed(id) ? Harmless : Harmful;
    }

    Error verifyCall(ir::ValueId id) {
        const ir::Value& call = module_[id];
        const std::string_view name = module_.nameOf(call.callee);
        const std::optional<uint64_t> number =
            call.operands.empty() ? std::nullopt : module_.integerOf(call.operands[0]);
        if (!number)
            return failure("a call to {} has no constant opcode", name);
        const OpInfo* info = findOp(*number);
        if (!info)
            return failure("{} is called with opcode {}, which shader models 6.0 to 6.9 do not have", name, *number);

        const std::pair key(call.callee, *number);
        auto known = constantOperands_.find(key);
        if (known == constantOperands_.end()) {
            if (module_[call.callee].isDefined() || !fitsOp(module_, module_[call.callee].type, *info))
                return failure("{} does not have the type of opcode {} ({})", name, *number, info->name);
            known = constantOperands_.try_emplace(key).first;
            for (const auto& [index, parameter] : llvm::enumerate(parametersOf(*info)))
                if (parameter.isConstant)
                    known->second.push_back(index + 1);
        }
        for (const size_t position : known->second)
            if (!isLiteral(call.operands[position]))
                return failure("the {} of {} is not a constant", parametersOf(*info)[position - 1].name, info->name);
        if (info->family == OpFamily::Signature)
            signatureCalls_[module_.functionOf(id)].push_back(id);
        return info->has(OpRole::RangeId) ? verifyRange({module_, id}) : Error::success();
    }

    bool isLiteral(ir::ValueId id) const {
        const ir::Value& value = module_[id];
        if (value.kind == ir::ValueKind::Aggregate)
            return llvm::all_of(value.operands, [&](ir::ValueId part) { return isLiteral(part); });
        return value.kind >= ir::ValueKind::Integer && value.kind <= ir::ValueKind::Null;
    }

    Error verifyRange(const OpCall& call) const {
        const uint64_t resourceClass = module_[call[OpRole::Class]].bits;
        const uint64_t id = module_[call[OpRole::RangeId]].bits;
        if (!shader_.findResource(static_cast<ResourceClass>(resourceClass), id))
            return failure("a handle is made for resource {} of class {}, which is not declared", id, resourceClass);
        return Error::success();
    }

    const Shader& shader_;
    const ir::Module& module_;
    std::vector<BadInstruction> found_;
    llvm::DenseSet<ir::ValueId> noted_;
    llvm::DenseMap<ir::FunctionId, std::vector<ir::ValueId>> signatureCalls_;
    /// For each function and opcode whose type was checked, the operands that must be constants.
    llvm::DenseMap<std::pair<ir::FunctionId, uint64_t>, llvm::SmallVector<size_t, 2>> constantOperands_;
};

}  // namespace

std::vector<BadInstruction> findBadCalls(const Shader& shader) {
    return CallVerifier(shader).run();
}

Error verifyCalls(const Shader& shader) {
    const std::vector<BadInstruction> found = findBadCalls(shader);
    return found.empty() ? Error::success() : failureFromText(found.front().reason);
}

}  // namespace dxlens::dxil
