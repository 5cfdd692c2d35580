#include "core/patch/passes/pin_view.h"

#include "core/dxil/fold.h"
#include "core/dxil/opcodes.h"
#include "core/dxil/validator_limits.h"
#include "core/ir/builder.h"
#include "core/ir/edit/simplify.h"
#include "core/support/files.h"
#include "core/viewid/storage.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::patch {
namespace {

using Kind = ir::Simplification::Kind;

std::string constantText(const ir::Module& module, ir::ValueId id) {
    if (const std::optional<double> number = module.floatOf(id))
        return text("{:g}", *number);
    if (module.typeOf(id).isInteger(1))
        return module[id].bits != 0 ? "true" : "false";
    return std::to_string(module.signedIntegerOf(id).value_or(0));
}

struct Tally {
    uint32_t reads = 0;
    uint32_t branches = 0;
    uint32_t removed = 0;
    std::vector<Edit> edits;
};

class Pinner {
public:
    Pinner(dxil::Shader& shader, size_t position, uint32_t view, bool keepsBranches)
        : shader_(shader), module_(shader.module), position_(position), view_(view),
          hooks_{dxil::foldOp, [this](const ir::Simplification& step) { record(step); }, keepsBranches,
                 shader.has(dxil::ShaderFlag::NativeLowPrecision)} {}

    Expected<Tally> run() {
        for (const ir::FunctionId function : module_.functions())
            DXLENS_TRY(pin(function));
        return std::move(tally_);
    }

private:
    Error pin(ir::FunctionId function) {
        std::vector<ir::Replacement> replacements;
        for (const ir::ValueId call : dxil::collectCalls(module_, function, dxil::DxOp::ViewID)) {
            replacements.push_back({call, module_.constantU32(view_)});
            log(call, text("SV_ViewID is fixed to view {}", view_));
        }
        if (replacements.empty())
            return Error::success();
        tally_.reads += replacements.size();
        const std::vector<ir::ValueId> instructions = module_.instructions(function);
        std::vector<ir::ValueId> inBounds;
        for (const ir::ValueId id : instructions)
            if (!dxil::constantOverrun(shader_, id))
                inBounds.push_back(id);

        for (; !replacements.empty(); replacements = definedDivisionsByZero(function))
            ir::propagateConstants(module_, function, replacements, hooks_);
        ir::cleanUp(module_, function, hooks_);
        tally_.removed += instructions.size() - module_.instructions(function).size();
        hideZeroDivisors(function);
        for (const ir::ValueId id : inBounds)
            if (const std::optional<std::string> what =
                    module_[id].block ? dxil::constantOverrun(shader_, id) : std::nullopt)
                return failure("{}: view {} would access {}; pin a view that the shader was written for", shader_.path,
                               view_, *what);
        return Error::success();
    }

    void log(ir::ValueId origin, std::string reason) {
        tally_.edits.push_back({.shader = position_, .origin = origin, .reason = std::move(reason)});
    }

    void record(const ir::Simplification& step) {
        switch (step.kind) {
        case Kind::Folded:
            if (module_.integerOf(step.replacement) || module_.floatOf(step.replacement))
                return log(step.instruction,
                           text("In view {} this is always {}", view_, constantText(module_, step.replacement)));
            return log(step.instruction, text("In view {} this only passes on one of its operands", view_));
        case Kind::BranchDecided:
            ++tally_.branches;
            return log(step.instruction, text("In view {} this branch always leads to the same place", view_));
        case Kind::Unreachable: return log(step.instruction, text("View {} never gets here", view_));
        case Kind::Unused: return log(step.instruction, "Nothing needs this any more");
        case Kind::JumpRemoved: return log(step.instruction, "The block that followed is joined to this one");
        }
    }

    /// The validator refuses these.
    std::vector<ir::ValueId> divisionsByZero(ir::FunctionId function) const {
        using enum ir::Op;
        std::vector<ir::ValueId> divisions = module_.instructions(function);
        std::erase_if(divisions, [&](ir::ValueId id) {
            const ir::Value& value = module_[id];
            return !llvm::is_contained({UDiv, SDiv, URem, SRem}, value.op) || module_.integerOf(value.operands[1]) != 0;
        });
        return divisions;
    }

    /// D3D defines the result for 32-bit unsigned integers only.
    std::vector<ir::Replacement> definedDivisionsByZero(ir::FunctionId function) {
        std::vector<ir::Replacement> replacements;
        for (const ir::ValueId id : divisionsByZero(function)) {
            if ((module_[id].is(ir::Op::UDiv) || module_[id].is(ir::Op::URem)) && module_.typeOf(id).isInteger(32)) {
                replacements.push_back({id, module_.constantU32(~0U)});
                log(id, text("In view {} this divides by zero, which gives all ones", view_));
            }
        }
        return replacements;
    }

    /// The others stay for the GPU, with a zero that is computed.
    void hideZeroDivisors(ir::FunctionId function) {
        for (const ir::ValueId id : divisionsByZero(function)) {
            const ir::ValueId zero = module_[id].operands[1];
            module_.setOperand(id, 1, ir::Builder(module_, id).binary(ir::Op::Add, zero, zero));
            log(id, text("In view {} this divides by zero, where GPUs differ, so it stays", view_));
        }
    }

    dxil::Shader& shader_;
    ir::Module& module_;
    size_t position_;
    uint32_t view_;
    Tally tally_;
    ir::SimplifyHooks hooks_;
};

}  // namespace

Expected<EditLog> pinView(std::span<dxil::Shader> shaders, uint32_t view) {
    if (view >= viewid::kMaxViews)
        return failure("view {} does not exist; choose 0 to {}", view, viewid::kMaxViews - 1);
    EditLog log{.pass = text("view={}", view)};
    Tally total;
    for (size_t position = 0; position < shaders.size(); ++position) {
        dxil::Shader& shader = shaders[position];
        if (dxil::collectCalls(shader.module, dxil::DxOp::ViewID).empty())
            continue;
        const dxil::Shader original = shader;
        DXLENS_ASSIGN(Tally tally, Pinner(shader, position, view, /*keepsBranches=*/false).run());
        if (dxil::lostRequiredCode(original, shader)) {
            shader = original;
            DXLENS_ASSIGN(tally, Pinner(shader, position, view, /*keepsBranches=*/true).run());
            log.notes.push_back(text("{}: its branches stay, with constant conditions. View {} skips a required output "
                                     "or never leaves a loop, which the validator refuses to see.",
                                     fileName(shader.path), view));
        }
        total.reads += tally.reads;
        total.branches += tally.branches;
        total.removed += tally.removed;
        llvm::append_range(log.edits, tally.edits);
    }
    log.summary =
        total.reads == 0
            ? "Nothing reads SV_ViewID."
            : text("Fixed {} of SV_ViewID to {}, decided {} and removed {}.", counted(total.reads, "read"), view,
                   counted(total.branches, "branch", "branches"), counted(total.removed, "instruction"));
    log.figures = {
        {"reads_replaced", total.reads}, {"branches_decided", total.branches}, {"instructions_removed", total.removed}};
    return log;
}

}  // namespace dxlens::patch
