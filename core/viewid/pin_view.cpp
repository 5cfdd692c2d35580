#include "core/viewid/pin_view.h"

#include "core/dxil/fold.h"
#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"
#include "core/ir/edit/simplify.h"

namespace dxlens::viewid {
namespace {

constexpr uint32_t kViewCount = 4;

using Kind = ir::Simplification::Kind;

std::string constantText(const ir::Module& module, ir::ValueId id) {
    if (const std::optional<double> number = module.floatOf(id))
        return text("{:g}", *number);
    if (module.typeOf(id).isInteger(1))
        return module[id].bits != 0 ? "true" : "false";
    return std::to_string(module.signedIntegerOf(id).value_or(0));
}

class Pinner {
public:
    Pinner(dxil::Shader& shader, size_t position, uint32_t view, patch::EditLog& log)
        : shader_(shader), module_(shader.module), position_(position), view_(view), log_(log),
          hooks_{dxil::foldOp, [this](const ir::Simplification& step) { record(step); }} {}

    size_t reads = 0;
    size_t decidedBranches = 0;
    size_t removedInstructions = 0;

    Error pin(ir::FunctionId function) {
        std::vector<ir::Replacement> replacements;
        for (const ir::ValueId call : dxil::collectCalls(module_, function, dxil::DxOp::ViewID)) {
            replacements.push_back({call, module_.constantU32(view_)});
            log(call, text("SV_ViewID is fixed to view {}", view_));
        }
        if (replacements.empty())
            return Error::success();
        reads += replacements.size();
        const std::vector<ir::ValueId> instructions = module_.instructions(function);
        std::vector<ir::ValueId> inBounds;
        for (const ir::ValueId id : instructions)
            if (!overrun(id))
                inBounds.push_back(id);

        for (; !replacements.empty(); replacements = divisionsByZero(function))
            ir::propagateConstants(module_, function, replacements, hooks_);
        ir::cleanUp(module_, function, hooks_);
        removedInstructions += instructions.size() - module_.instructions(function).size();
        for (const ir::ValueId id : inBounds)
            if (const std::optional<std::string> what = module_[id].block ? overrun(id) : std::nullopt)
                return failure("{}: view {} would access {}; pin a view that the shader was written for", shader_.path,
                               view_, *what);
        return Error::success();
    }

private:
    void log(ir::ValueId origin, std::string reason) {
        log_.edits.push_back({.shader = position_, .origin = origin, .reason = std::move(reason)});
    }

    void record(const ir::Simplification& step) {
        switch (step.kind) {
        case Kind::Folded:
            if (module_.integerOf(step.replacement) || module_.floatOf(step.replacement))
                return log(step.instruction,
                           text("In view {} this is always {}", view_, constantText(module_, step.replacement)));
            return log(step.instruction, text("In view {} this only passes on one of its operands", view_));
        case Kind::BranchDecided:
            ++decidedBranches;
            return log(step.instruction, text("In view {} this branch always leads to the same place", view_));
        case Kind::Unreachable: return log(step.instruction, text("View {} never gets here", view_));
        case Kind::Unused: return log(step.instruction, "Nothing needs this any more");
        case Kind::JumpRemoved: return log(step.instruction, "The block that followed is joined to this one");
        }
    }

    /// The validator refuses a literal zero divisor, but D3D defines the result of one that arises at run time.
    std::vector<ir::Replacement> divisionsByZero(ir::FunctionId function) {
        using enum ir::Op;
        std::vector<ir::Replacement> replacements;
        for (const ir::ValueId id : module_.instructions(function)) {
            const ir::Value& value = module_[id];
            if (llvm::is_contained({UDiv, SDiv, URem, SRem}, value.op) && module_.integerOf(value.operands[1]) == 0) {
                replacements.push_back({id, module_.constantInteger(value.type, ~uint64_t{0})});
                log(id, text("In view {} this divides by zero, which gives all ones", view_));
            }
        }
        return replacements;
    }

    /// What a constant index reaches past the end of. The validator refuses that, though not a dynamic index.
    std::optional<std::string> overrun(ir::ValueId id) const {
        const ir::Value& value = module_[id];
        if (value.op == ir::Op::GetElementPtr && value.operands.size() > 2) {
            const ir::Type& array = module_[module_.typeOf(value.operands[0]).element];
            const uint64_t index = module_.integerOf(value.operands[2]).value_or(0);
            if (array.isArray() && array.count > 0 && index >= array.count)
                return text("element {} of an array of {}", index, array.count);
        } else if (dxil::opcodeOf(module_, id) == dxil::DxOp::CBufferLoadLegacy) {
            const uint64_t row = module_.integerOf(value.operands[2]).value_or(0);
            const std::optional<dxil::ResourceShape> shape = dxil::resolveHandle(shader_, value.operands[1]).shape;
            if (shape && shape->sizeBytes > 0 && 16 * row >= shape->sizeBytes)
                return text("byte {} of a constant buffer of {} bytes", 16 * row, shape->sizeBytes);
        } else if (const auto access = dxil::signatureAccess(module_, id, shader_.stage);
                   access && !shader_.isLibrary()) {
            const dxil::Signature& signature = shader_.entry().signature(access->signature);
            if (access->element < signature.size() && access->row.value_or(0) >= signature[access->element].rows)
                return text("row {} of {}", access->row.value_or(0), signature[access->element].displayName());
        }
        return std::nullopt;
    }

    dxil::Shader& shader_;
    ir::Module& module_;
    size_t position_;
    uint32_t view_;
    patch::EditLog& log_;
    ir::SimplifyHooks hooks_;
};

}  // namespace

Expected<patch::EditLog> pinView(std::span<dxil::Shader> shaders, uint32_t view) {
    if (view >= kViewCount)
        return failure("view {} does not exist; choose 0 to {}", view, kViewCount - 1);
    patch::EditLog log{.pass = text("view={}", view)};
    size_t reads = 0;
    size_t branches = 0;
    size_t removed = 0;
    for (size_t position = 0; position < shaders.size(); ++position) {
        Pinner pinner(shaders[position], position, view, log);
        for (const ir::FunctionId function : shaders[position].module.functions())
            DXLENS_TRY(pinner.pin(function));
        reads += pinner.reads;
        branches += pinner.decidedBranches;
        removed += pinner.removedInstructions;
    }
    log.summary = reads == 0 ? "Nothing reads SV_ViewID."
                             : text("Fixed {} of SV_ViewID to {}, decided {} and removed {}.", counted(reads, "read"),
                                    view, counted(branches, "branch", "branches"), counted(removed, "instruction"));
    log.figures = {{"reads_replaced", static_cast<int64_t>(reads)},
                   {"branches_decided", static_cast<int64_t>(branches)},
                   {"instructions_removed", static_cast<int64_t>(removed)}};
    return log;
}

}  // namespace dxlens::viewid
