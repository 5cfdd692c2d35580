#pragma once

#include "core/dxil/opcodes.h"

// Views of `dx.op` calls, which read the opcode table so that no analysis counts operands.
namespace dxlens::dxil {

struct Shader;

/// Any value, seen through its row of the opcode table. One that has no row has no trait and no operand.
class OpCall {
public:
    OpCall(const ir::Module& module, ir::ValueId id)
        : module_(&module), id_(id), info_(findOp(static_cast<uint64_t>(opcodeOf(module, id)))) {}

    explicit operator bool() const { return info_ != nullptr; }
    ir::ValueId id() const { return id_; }
    /// Only if there is a row.
    const OpInfo& info() const { return *info_; }

    bool is(OpFamily family) const { return info_ && info_->family == family; }
    bool has(OpTrait trait) const { return info_ && info_->has(trait); }
    bool has(OpRole role) const { return info_ && info_->has(role); }

    /// None if the op has no such operand.
    ir::ValueId operator[](OpRole role) const { return has(role) ? range(role, 1).front() : ir::ValueId{}; }
    /// `count` operands from one that the op has.
    llvm::ArrayRef<ir::ValueId> range(OpRole first, size_t count) const {
        return llvm::ArrayRef((*module_)[id_].operands).slice(info_->positionOf(first), count);
    }
    /// Nothing if the operand is computed, or the op has none.
    std::optional<uint64_t> constant(OpRole role) const {
        return has(role) ? module_->integerOf((*this)[role]) : std::nullopt;
    }

private:
    const ir::Module* module_;
    ir::ValueId id_;
    const OpInfo* info_;
};

/// The call's op must have such an operand.
void setOperand(ir::Module& module, ir::ValueId call, OpRole role, ir::ValueId operand);

/// A call that reads or writes the contents of an SRV or UAV.
struct ResourceAccess {
    ir::ValueId handle;
    bool reads = false;
    bool writes = false;
    bool usesSampler = false;  ///< it samples, gathers or writes sampler feedback

    /// The step of a counter is one too.
    bool isAtomic() const { return reads && writes; }
};
std::optional<ResourceAccess> resourceAccess(const ir::Module& module, ir::ValueId value);

/// A call that loads a row or a scalar of a constant buffer.
struct ConstantLoad {
    ir::ValueId call;
    ir::ValueId handle;
    ir::ValueId address;
    bool isRow = false;
    uint32_t addressUnit = 1;        ///< the bytes that `address` counts in
    uint32_t scalarBytes = 0;        ///< in the buffer, where minimum precision takes a whole word
    std::optional<uint64_t> offset;  ///< in bytes; none if it is computed
};
std::optional<ConstantLoad> constantLoad(const Shader& shader, ir::ValueId value);

/// A scalar that the code takes from a constant buffer: a component of a loaded row, or a load of one scalar.
struct ConstantRead {
    ir::ValueId instruction;
    ConstantLoad load;
    uint32_t offsetInLoad = 0;
    std::optional<uint64_t> offset;  ///< in bytes; none if it is computed
};
std::optional<ConstantRead> constantRead(const Shader& shader, ir::ValueId value);
/// The rest of a loaded row does not count, nor a component that nothing uses.
std::vector<ConstantRead> readsOf(const Shader& shader, const ConstantLoad& load);

struct Barrier {
    bool waitsForGroup = false;
    bool isDeviceWide = false;
    bool coversUavs = false;
    bool coversGroupShared = false;
};
std::optional<Barrier> barrierOf(const ir::Module& module, ir::ValueId value);

/// A call that hands a payload, callable data or hit attributes to the ray-tracing runtime.
struct RayCall {
    enum class Kind : uint8_t {
        Trace,  ///< traces a ray, or runs the shader of one that was traced
        Callable,
        Report,
    };
    Kind kind = Kind::Trace;
    ir::ValueId call;
    ir::ValueId data;  ///< points to what is handed over
    bool tracesRay = false;
    /// Each is there if the op has that operand and it is a constant.
    std::optional<uint32_t> flags;
    std::optional<uint32_t> instanceMask;
    std::optional<uint32_t> contribution;
    std::optional<uint32_t> multiplier;
    std::optional<uint32_t> missIndex;
    std::optional<uint32_t> callableIndex;
};
std::optional<RayCall> rayCall(const ir::Module& module, ir::ValueId value);

}  // namespace dxlens::dxil
