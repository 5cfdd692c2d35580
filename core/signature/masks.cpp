#include "core/signature/masks.h"

#include "core/dxil/signature_access.h"
#include "core/signature/point.h"

#include <algorithm>

namespace dxlens::signature {
namespace {

using dxil::SignatureKind;

bool isPlainAccess(const dxil::SignatureAccess& access) {
    return !access.has(dxil::kEvaluatesInput) && !access.has(dxil::kReadsControlPoint);
}

void markColumns(ElementUse& use, uint8_t columns, bool isStore) {
    use.actual.usage |= columns;
    (isStore ? use.written : use.read) |= columns;
}

void markAllRows(ElementUse& use, const dxil::SignatureElement& element, uint8_t columns) {
    for (uint32_t row = 0; row < element.rows; ++row)
        use.usageByRow[row] |= columns;
}

void record(EntryUse& uses, const dxil::EntryPoint& entry, const dxil::SignatureAccess& access, bool isInCallee) {
    ElementUse& use = uses[access.signature][access.element];
    const uint8_t column = 1U << access.col;
    use.accesses.push_back(access.call);
    markColumns(use, column, access.isStore());
    if (isPlainAccess(access) && !isInCallee)
        use.dxc.usage |= column;
    if (access.row) {
        use.usageByRow[*access.row] |= column;
        return;
    }
    markAllRows(use, entry.signature(access.signature)[access.element], column);
    use.actual.dynamic |= column;
    if (isPlainAccess(access) || (access.has(dxil::kReadsControlPoint) && entry.stage == dxil::Stage::Domain))
        use.dxc.dynamic |= column;
}

void recordCode(EntryUse& uses, const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    const ir::Module& module = shader.module;
    for (const ir::FunctionId function : dxil::functionsOf(shader, entry)) {
        const bool isCallee = function != entry.function && function != entry.tessellation.patchConstantFunction;
        for (const ir::BlockId block : module[function].blocks)
            for (const ir::ValueId instruction : module.instructions(block))
                if (const auto access = dxil::signatureAccess(module, instruction, entry.stage))
                    record(uses, entry, *access, isCallee);
    }
}

void recordPassThrough(EntryUse& uses, const dxil::EntryPoint& entry) {
    for (const SignatureKind kind : {SignatureKind::Input, SignatureKind::Output}) {
        for (size_t id = 0; id < uses[kind].size(); ++id) {
            const dxil::SignatureElement& element = entry.signature(kind)[id];
            markColumns(uses[kind][id], fullMask(element.cols), kind == SignatureKind::Output);
            markAllRows(uses[kind][id], element, fullMask(element.cols));
        }
    }
}

void recordStoredMasks(EntryUse& uses, const dxil::EntryPoint& entry) {
    for (const SignatureKind kind : dxil::kSignatureKinds) {
        const bool isWritten = isOutput(pointOf(entry.stage, kind));
        for (size_t id = 0; id < uses[kind].size(); ++id) {
            const dxil::SignatureElement& element = entry.signature(kind)[id];
            ElementUse& use = uses[kind][id];
            use.dxc = use.actual = {element.usageMask, element.dynamicMask};
            markColumns(use, element.usageMask, isWritten);
            markAllRows(use, element, element.usageMask);
        }
    }
}

}  // namespace

EntryUse analyzeUse(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    EntryUse uses;
    for (const SignatureKind kind : dxil::kSignatureKinds)
        uses[kind].resize(entry.signature(kind).size());
    if (std::ranges::all_of(uses.signatures, [](const SignatureUse& list) { return list.empty(); }))
        return uses;
    if (shader.form != dxil::Form::Bitcode && shader.form != dxil::Form::Listing) {
        recordStoredMasks(uses, entry);
        return uses;
    }
    recordCode(uses, shader, entry);
    if (passesThrough(entry))
        recordPassThrough(uses, entry);
    return uses;
}

void refreshMasks(dxil::Shader& shader) {
    for (dxil::EntryPoint& entry : shader.entries) {
        const EntryUse uses = analyzeUse(shader, entry);
        for (const SignatureKind kind : dxil::kSignatureKinds) {
            for (size_t id = 0; id < uses[kind].size(); ++id) {
                const Masks masks = shader.isLibrary() ? Masks{} : uses[kind][id].dxc;
                dxil::SignatureElement& element = entry.signature(kind)[id];
                element.usageMask = shader.validatorAtLeast({1, 5}) ? masks.usage : 0;
                element.dynamicMask = masks.dynamic;
            }
        }
    }
}

std::string columnLetters(uint8_t mask, int32_t firstCol) {
    const uint32_t shifted = uint32_t{mask} << std::max(firstCol, 0);
    std::string letters;
    for (uint32_t col = 0; col < dxil::kSignatureColumns; ++col)
        if ((shifted >> col & 1) != 0)
            letters += "xyzw"[col];
    return letters;
}

}  // namespace dxlens::signature
