#include "core/patch/passes/repack/pruning.h"

#include "core/dxil/signature_access.h"
#include "core/ir/edit/simplify.h"
#include "core/patch/edits.h"
#include "core/patch/passes/repack/needs.h"
#include "core/signature/wording.h"
#include "core/support/text.h"

#include <bit>

namespace dxlens::patch {
namespace {

using dxil::SignatureElement;
using dxil::SignatureKind;

uint32_t newColumn(const Need& need, uint32_t col) {
    return std::popcount<uint8_t>(need.declaredColumns() & signature::fullMask(col));
}

uint8_t newMask(const Need& need, uint8_t mask) {
    uint8_t moved = 0;
    for (uint32_t col = 0; col < dxil::kSignatureColumns; ++col)
        if (((mask & need.columns) >> col & 1) != 0)
            moved |= 1U << newColumn(need, col);
    return moved;
}

/// The rows that stay keep their registers.
SignatureElement shrunk(SignatureElement element, const Need& need) {
    const int firstRow = std::countr_zero(need.rows);
    element.rows = std::popcount(need.rows);
    element.cols = std::popcount(need.declaredColumns());
    element.indices.erase(element.indices.begin(), element.indices.begin() + firstRow);
    element.indices.resize(element.rows);
    element.startRow += element.isAllocated() ? firstRow : 0;
    element.usageMask = newMask(need, element.usageMask);
    element.dynamicMask = newMask(need, element.dynamicMask);
    return element;
}

/// "UV1.z", or for a variable row "UV0-3.z".
std::string accessedName(const SignatureElement& element, const dxil::SignatureAccess& access) {
    const std::string name =
        element.rows > 1 && access.row ? signature::rowName(element, *access.row) : element.displayName();
    return text("{}.{}", name, signature::columnLetters(1U << access.col));
}

/// Cuts one stage down to its needs.
class Pruner {
public:
    Pruner(std::span<dxil::Shader> shaders, size_t position, EditLog& log)
        : shader_(shaders[position]), entry_(shader_.entries.front()), position_(position), log_(log) {}

    void run(const Needs& needs) {
        const signature::EntryUse uses = signature::analyzeUse(shader_, entry_);
        for (const SignatureKind kind : dxil::kSignatureKinds) {
            dxil::Signature& elements = entry_.signature(kind);
            const std::string_view role = isOutput(signature::pointOf(entry_.stage, kind)) ? "output" : "input";
            for (uint32_t id = 0; id < elements.size(); ++id) {
                for (const ir::ValueId call : uses[kind][id].accesses)
                    updateAccess(call, elements[id], needs.of(kind, id));
                updateElement(elements[id], role, needs.of(kind, id));
            }
            removeElements(shader_, entry_, kind, [&](uint32_t id) { return needs.of(kind, id).isEmpty(); });
        }
        if (hasErasedStores_)
            removeDeadCode();
    }

private:
    void note(std::string reason, ir::ValueId origin = {}, ir::ValueId result = {}) {
        log_.edits.push_back({position_, origin, result, std::move(reason)});
    }

    /// Every read is needed, so only stores go.
    void updateAccess(ir::ValueId call, const SignatureElement& element, const Need& need) {
        ir::Module& module = shader_.module;
        const dxil::SignatureAccess access = *dxil::signatureAccess(module, call, entry_.stage);
        if ((need.columns >> access.col & 1) == 0 || (access.row && (need.rows >> *access.row & 1) == 0)) {
            note(text("No later stage reads {}", accessedName(element, access)), call);
            module.erase(call);
            hasErasedStores_ = true;
            return;
        }
        const uint32_t firstRow = std::countr_zero(need.rows);
        const uint32_t col = newColumn(need, access.col);
        if (firstRow == 0 && col == access.col)
            return;
        if (access.row)
            setConstant(call, dxil::OpRole::Row, *access.row - firstRow);
        setConstant(call, dxil::OpRole::Column, col);
        note(text("{} closes up, as what lay before it is dropped", accessedName(element, access)), call, call);
    }

    void setConstant(ir::ValueId call, dxil::OpRole role, uint32_t value) {
        ir::Module& module = shader_.module;
        const ir::TypeId type = module[dxil::OpCall(module, call)[role]].type;
        dxil::setOperand(module, call, role, module.constantInteger(type, value));
    }

    void updateElement(SignatureElement& element, std::string_view role, const Need& need) {
        if (need.isEmpty()) {
            note(text("The {} {} is dropped, as nothing reads it", role, element.displayName()));
            return;
        }
        SignatureElement rest = shrunk(element, need);
        if (rest.rows != element.rows || rest.cols != element.cols)
            note(text("The {} {} keeps only {}{}, as nothing reads the rest", role, element.displayName(),
                      rest.rows == element.rows ? "" : rest.displayName() + '.',
                      signature::columnLetters(need.declaredColumns())));
        rest.semantic += need.suffix();
        if (rest.semantic != element.semantic)
            note(text("The {} {} is now named {}, so that it links only where the same columns are meant", role,
                      element.displayName(), rest.displayName()));
        element = std::move(rest);
    }

    void removeDeadCode() {
        const ir::SimplifyHooks hooks = {.report =
                                             [&](const ir::Simplification& step) {
                                                 note("It only fed outputs that no later stage reads", step.instruction,
                                                      step.replacement);
                                             },
                                         .hasExact16BitTypes = shader_.has(dxil::ShaderFlag::NativeLowPrecision)};
        for (const ir::FunctionId function : dxil::functionsOf(shader_, entry_))
            ir::cleanUp(shader_.module, function, hooks);
        for (const dxil::Resource& resource : removeUnusedResources(shader_))
            note(text("{} is no longer used", resource.displayName()));
    }

    dxil::Shader& shader_;
    dxil::EntryPoint& entry_;
    size_t position_;
    EditLog& log_;
    bool hasErasedStores_ = false;
};

}  // namespace

void pruneNet(std::span<dxil::Shader> shaders, const Net& net, EditLog& log) {
    const std::map<size_t, Needs> needs = findNeeds(shaders, net);
    for (const bool takesProducers : {false, true})
        for (const auto& [shader, need] : needs)
            if (net.producers.contains(shader) == takesProducers)
                Pruner(shaders, shader, log).run(need);
}

}  // namespace dxlens::patch
