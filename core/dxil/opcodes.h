#pragma once

#include "core/dxil/enums.h"
#include "core/ir/module.h"

#include <span>

namespace dxlens::ir {
class Builder;
}

namespace dxlens::dxil {

enum class DxOp : uint32_t {
#define DXIL_OP(number, name, ...) name = (number),
#include "core/dxil/opcodes.def"
#undef DXIL_OP
    None = ~0U,
};

enum class OpFamily : uint8_t {
    // clang-format off
    Register, Signature, Arithmetic, Conversion, Handle, Resource, Sample, Gather, Feedback, Atomic, Barrier, Pixel,
    Derivative, SystemValue, Geometry, Wave, Quad, RayTracing, RayQuery, Reordering, Mesh, Node, Other,
    // clang-format on
};

/// The attribute that an op's function is declared with.
enum class OpEffect : uint8_t { ReadNone, ReadOnly, ArgumentMemoryOnly, NoDuplicate, NoReturn, Any };

enum OpTrait : uint8_t { kNoTraits = 0, kWaveOp = 1, kUsesGradients = 2, kFeedbackOp = 4 };

/// One row of opcodes.def, which explains the notation of the strings.
struct OpInfo {
    DxOp op;
    std::string_view name;       ///< "LoadInput"
    std::string_view className;  ///< "loadInput", as in `dx.op.loadInput.f32`
    OpFamily family;
    OpEffect effect;
    uint8_t traits;
    uint8_t shaderModelMinor;
    uint16_t stages;  ///< one bit for each Stage that may use it
    std::string_view overloads;
    std::string_view result;
    std::string_view parameters;

    bool has(OpTrait trait) const { return (traits & trait) != 0; }
    bool allows(Stage stage) const { return (stages >> static_cast<unsigned>(stage) & 1) != 0; }
};

struct OpParameter {
    std::string_view type;
    std::string_view name;
    bool isConstant = false;
};

/// Null for a number that is reserved or unknown.
const OpInfo* findOp(uint64_t number);
/// `op` must not be None.
const OpInfo& infoOf(DxOp op);
/// Without the opcode itself, so parameter i is a call's operand i + 1.
llvm::SmallVector<OpParameter, 16> parametersOf(const OpInfo& info);

/// None for any value that is not a call to a `dx.op` function, and for a `BadInstruction`. Operand 0 of such a call is
/// the opcode.
DxOp opcodeOf(const ir::Module& module, ir::ValueId value);

/// The calls to `op` in these functions, in layout order; a snapshot.
std::vector<ir::ValueId> collectCalls(const ir::Module& module, llvm::ArrayRef<ir::FunctionId> functions, DxOp op);
std::vector<ir::ValueId> collectCalls(const ir::Module& module, DxOp op);

/// `%dx.types.Handle`.
ir::TypeId handleType(ir::Module& module);

/// The function for an op and overload type (none if the op has no overloads), declared as DXC would if it is new.
ir::FunctionId declareOp(ir::Module& module, DxOp op, ir::TypeId overload = {});
/// Adds a call; `arguments` leaves out the opcode.
ir::ValueId callOp(ir::Builder& builder, DxOp op, ir::TypeId overload, llvm::ArrayRef<ir::ValueId> arguments);

}  // namespace dxlens::dxil
