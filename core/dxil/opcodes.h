#pragma once

#include "core/dxil/enums.h"
#include "core/ir/module.h"

#include <array>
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

/// What an op does. Analyses ask for these, and keep no lists of opcodes.
enum OpTrait : uint32_t {
    kNoTraits = 0,
    kReadsResource = 1 << 0,  ///< the contents or the counter of an SRV or UAV; an atomic reads and writes
    kWritesResource = 1 << 1,
    kDescribesResource = 1 << 2,   ///< looks at its size or layout, and not at its contents
    kConvertsFormat = 1 << 3,      ///< loads or stores an element in the view's format, if the view has one
    kReadsConstants = 1 << 4,      ///< of a constant buffer
    kMakesBareHandle = 1 << 5,     ///< which has no shape until it is annotated
    kUsesThirdSignature = 1 << 6,  ///< patch constants or primitive outputs
    kReadsControlPoint = 1 << 7,   ///< one that the hull shader put out
    kEvaluatesInput = 1 << 8,      ///< somewhere else than where the pixel is shaded
    kShapesTopology = 1 << 9,      ///< decides which primitives come out
    kEmitsVertex = 1 << 10,
    kCutsStrip = 1 << 11,
    kWaveOp = 1 << 12,         ///< quad ops too
    kIsUniform = 1 << 13,      ///< gives every active lane the same result, whatever the operands
    kFeelsDiscard = 1 << 14,   ///< its result can change when a lane becomes a helper
    kUsesGradients = 1 << 15,  ///< needs derivatives, and so the other lanes of its quad
    kTracesRay = 1 << 16,
    kRunsShaders = 1 << 17,    ///< the caller waits while shaders from the tables run
    kReadsRay = 1 << 18,       ///< a system value of the current ray or hit
    kReadsDispatch = 1 << 19,  ///< a system value of DispatchRays, which no ray changes
    kAllocatesQuery = 1 << 20,
    kChangesQuery = 1 << 21,
    kExtendsDoubles = 1 << 22,    ///< on doubles, it needs the extended instructions
    kIsLowerable = 1 << 23,       ///< the linker can turn it into what shader model 6.0 has
    kIsTranscendental = 1 << 24,  ///< runs on a GPU's slow unit for special functions
};

/// What an operand is for. DXC's names of parameters differ from op to op; these do not.
enum class OpRole : uint8_t {
    // clang-format off
    Resource, Sampler,
    Address,        ///< in a buffer: an element, a byte or a constant buffer's row; an atomic's first coordinate
    ElementOffset,  ///< the byte within a structure
    Value,          ///< the first of those that are stored
    TexelOffsets,   ///< the first of three
    Reference,      ///< what texels are compared with
    Clamp,
    Element, Row, Column,
    Vertex,         ///< a vertex, control point or primitive
    Source,         ///< the handle or resource object that a handle is made from
    Class, RangeId, Binding, Index, NonUniform, IsSamplerHeap, Properties,
    BarrierMode, MemoryTypes, Semantics, NodeRecord,
    Query, RayFlags, InstanceMask, Contribution, Multiplier, MissIndex, CallableIndex,
    Payload,        ///< callable data too
    Attributes,     ///< of a hit that is handed to the runtime
    // Where a role has several operands, such as a vector's components, it names the first.
    A, B, C,        ///< what is computed with, in order
    Accumulator, Width, BitOffset,
    Operation,      ///< DXIL's number for the kind of sum, vote, atomic or packing
    IsUnsigned, Lane, LaneMask, Comparand,
    Step,           ///< of a counter
    Coordinates,
    Level,          ///< in a load from a multisampled texture, the sample
    Bias, GradientX, GradientY, GatherOffsets, Channel, IsClamped, Sample, PixelOffset,
    Mask,           ///< the components that are loaded or stored
    Alignment, Component, MatrixRow, Stream,
    Counts,         ///< of vertices and primitives, or of mesh groups
    Primitive, Corners, MeshPayload,
    Origin, Direction, TMin, TMax, Distance, HitKind,
    NodeHandle,     ///< of an output or of records
    NodeNumber,     ///< a count of records, or the position of one, of an output or of a node in its array
    IsPerThread,
    HitObject, TableIndex, RecordOffset, Destination,
    FixedRayFlags,  ///< those of a query's type
    QueryFlags,
    // clang-format on
};
inline constexpr size_t kOpRoleCount = static_cast<size_t>(OpRole::QueryFlags) + 1;

/// One row of opcodes.def, which explains the notation of the strings.
struct OpInfo {
    DxOp op;
    std::string_view name;       ///< "LoadInput"
    std::string_view className;  ///< "loadInput", as in `dx.op.loadInput.f32`
    OpFamily family;
    OpEffect effect;
    uint32_t traits;
    uint64_t features;  ///< a mask of ShaderFlag
    std::string_view counters;
    uint8_t shaderModelMinor;
    uint16_t stages;  ///< one bit for each Stage that may use it
    std::string_view overloads;
    std::string_view result;
    std::string_view parameters;
    std::array<uint8_t, kOpRoleCount> positions;  ///< by OpRole

    bool has(OpTrait trait) const { return (traits & trait) != 0; }
    bool has(OpRole role) const { return positionOf(role) != 0; }
    /// Among a call's operands; 0, which is the opcode's, if the op has no such operand.
    size_t positionOf(OpRole role) const { return positions[static_cast<size_t>(role)]; }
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
