#include "core/dxil/signature_access.h"

namespace dxlens::dxil {

std::optional<SignatureAccess> signatureAccess(const ir::Module& module, ir::ValueId value, Stage stage) {
    const OpCall call(module, value);
    if (!call.is(OpFamily::Signature))
        return std::nullopt;
    const bool isOutput = call.has(OpRole::Value) || (call.has(kReadsControlPoint) && stage != Stage::Domain);
    return SignatureAccess{.call = value,
                           .op = call.info().op,
                           .signature = call.has(kUsesThirdSignature) ? SignatureKind::PatchConstant
                                        : isOutput                    ? SignatureKind::Output
                                                                      : SignatureKind::Input,
                           .element = static_cast<uint32_t>(call.constant(OpRole::Element).value_or(0)),
                           .rowOperand = call[OpRole::Row],
                           .row = call.constant(OpRole::Row),
                           .col = static_cast<uint32_t>(call.constant(OpRole::Column).value_or(0)),
                           .stored = call[OpRole::Value],
                           .vertex = call[OpRole::Vertex]};
}

}  // namespace dxlens::dxil
