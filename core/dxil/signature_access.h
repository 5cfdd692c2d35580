#pragma once

#include "core/dxil/calls.h"
#include "core/dxil/signature.h"

namespace dxlens::dxil {

/// A call that reads or writes one component of a signature element. Rows and columns are element-relative.
struct SignatureAccess {
    ir::ValueId call;
    DxOp op = DxOp::None;
    SignatureKind signature = SignatureKind::Input;
    uint32_t element = 0;
    ir::ValueId rowOperand;
    std::optional<uint32_t> row;  ///< if it is a constant
    uint32_t col = 0;
    ir::ValueId stored;  ///< none for a read
    ir::ValueId vertex;  ///< the vertex, control-point or primitive index; none if the op has none, and may be undef

    bool has(OpTrait trait) const { return infoOf(op).has(trait); }
    bool isStore() const { return static_cast<bool>(stored); }
};

/// Covers the loads, the stores, the eval ops and attributeAtVertex; nothing for any other value. `stage` says which
/// signature loadOutputControlPoint reads: a hull shader's outputs, or a domain shader's inputs.
std::optional<SignatureAccess> signatureAccess(const ir::Module& module, ir::ValueId value, Stage stage);

}  // namespace dxlens::dxil
