#include "core/dxil/signature_access.h"

namespace dxlens::dxil {

std::optional<SignatureAccess> signatureAccess(const ir::Module& module, ir::ValueId value, Stage stage) {
    const DxOp op = opcodeOf(module, value);
    if (op == DxOp::None || infoOf(op).family != OpFamily::Signature)
        return std::nullopt;
    const auto& operands = module[value].operands;
    SignatureAccess access{.call = value,
                           .op = op,
                           .element = static_cast<uint32_t>(module.integerOf(operands[1]).value_or(0)),
                           .rowOperand = operands[2],
                           .row = module.integerOf(operands[2]),
                           .col = static_cast<uint32_t>(module.integerOf(operands[3]).value_or(0))};
    switch (op) {
    case DxOp::LoadOutputControlPoint:
        access.signature = stage == Stage::Domain ? SignatureKind::Input : SignatureKind::Output;
        [[fallthrough]];
    case DxOp::LoadInput:
    case DxOp::AttributeAtVertex: access.vertex = operands[4]; break;
    case DxOp::LoadPatchConstant: access.signature = SignatureKind::PatchConstant; break;
    case DxOp::StoreOutput:
    case DxOp::StoreVertexOutput:
    case DxOp::StorePatchConstant:
    case DxOp::StorePrimitiveOutput:
        access.signature = op == DxOp::StoreOutput || op == DxOp::StoreVertexOutput ? SignatureKind::Output
                                                                                    : SignatureKind::PatchConstant;
        access.stored = operands[4];
        access.vertex = operands.size() > 5 ? operands[5] : ir::ValueId{};
        break;
    default: break;
    }
    return access;
}

}  // namespace dxlens::dxil
