#include "core/signature/llvm_emit.h"

#include "core/dxil/derived/part_builders.h"
#include "core/dxil/metadata_writer.h"
#include "core/ir/printer.h"
#include "core/signature/conservative.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::signature {
namespace {

/// A DXIL shader without code that has the entry point's signatures and its conservative dependency state.
dxil::Shader loweredShader(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    dxil::Shader lowered = {.stage = entry.stage,
                            .shaderModel = shader.shaderModel,
                            .dxilVersion = shader.dxilVersion,
                            .validatorVersion = shader.validatorVersion,
                            .flags = shader.flags,
                            .storedViewIdState = conservativeState(shader, entry)};
    ir::Module& module = lowered.module;
    lowered.entries.push_back(
        {.name = entry.name,
         .symbolName = entry.symbolName,
         .stage = entry.stage,
         .function = module.addFunction(entry.symbolName, module.types.function(module.types.voidType(), {})),
         .signatures = entry.signatures});
    if (!shader.validatorAtLeast({1, 5}))
        for (dxil::Signature& elements : lowered.entries.front().signatures)
            for (dxil::SignatureElement& element : elements)
                element.usageMask = 0;
    return lowered;
}

/// The validator rebuilds the parts from the canonical names, although the metadata keeps them as they were spelled.
void canonicalizeNames(dxil::EntryPoint& entry) {
    for (dxil::Signature& elements : entry.signatures)
        for (dxil::SignatureElement& element : elements)
            if (element.kind != dxil::SemanticKind::Arbitrary)
                element.semantic = dxil::nameOf(element.kind);
}

}  // namespace

Emitted emitLlvmForm(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    dxil::Shader lowered = loweredShader(shader, entry);
    dxil::writeMetadata(lowered);
    Emitted emitted = {.metadata = llvm::StringRef(ir::Printer(lowered.module).module()).ltrim().str()};
    canonicalizeNames(lowered.entries.front());
    emitted.parts = {{"ISG1", dxil::buildSignaturePart(lowered, dxil::SignatureKind::Input)},
                     {"OSG1", dxil::buildSignaturePart(lowered, dxil::SignatureKind::Output)},
                     {"PSV0", dxil::buildPipelineState(lowered)}};
    return emitted;
}

}  // namespace dxlens::signature
