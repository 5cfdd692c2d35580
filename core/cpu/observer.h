#pragma once

#include "core/cpu/wave.h"

namespace dxlens::cpu {

/// A word that one stage hands to the next, and the invocation that last wrote to its vertex or patch.
struct Handover {
    const Code* code = nullptr;
    Invocation invocation;
    uint32_t record = 0;
    uint32_t word = 0;
    float weight = 1;  ///< its share in an interpolated value
};

/// Watches a run. The calls come from all workers at once, unless `Options::threads` is 1. Without an observer or the
/// sanitizer, waves run in a loop that has no such calls.
class Observer {
public:
    virtual ~Observer() = default;

    /// Whether `onInstruction` is wanted. The code is then decoded with a step for every instruction.
    virtual bool watchesInstructions(dxil::Stage /*stage*/) const { return false; }
    /// Whether `onInput` and `onOutput` are wanted.
    virtual bool followsOutputs() const { return false; }
    /// The run begins, or begins again on one thread because its threads met in a UAV. Earlier `Code` is gone.
    virtual void onRun(Launch& /*launch*/) {}
    /// `wave.started()` are about to run. The waves of a ray's shaders begin and end inside an instruction of another.
    virtual void onStart(Wave& /*wave*/) {}
    virtual void onEnd(Wave& /*wave*/) {}
    /// `wave.active()` enter a block, whose phis have their values.
    virtual void onBlock(Wave& /*wave*/, const dxil::Shader& /*shader*/, ir::BlockId /*block*/) {}
    /// `wave.active()` have run an instruction, and `result` holds its value. Phis come at the top of their
    /// block, and a called function's arguments at the top of its first. A terminator and a barrier come before they
    /// take effect.
    virtual void onInstruction(Wave& /*wave*/, Site /*site*/, const Operand& /*result*/) {}
    /// These two come before the `onInstruction` of the load or the store.
    virtual void onInput(Wave& /*wave*/, uint32_t /*lane*/, const Handover& /*from*/) {}
    virtual void onOutput(Wave& /*wave*/, uint32_t /*lane*/, uint32_t /*record*/, uint32_t /*word*/) {}
    /// A group of the amplification shader has ended, and its payload has been copied for the mesh shader.
    virtual void onPayload(std::span<const uint8_t> /*from*/, std::span<const uint8_t> /*to*/) {}
    /// A lane writes `count` bytes of a buffer or texture, from byte `first`.
    virtual void onWrite(Wave& /*wave*/, uint32_t /*lane*/, std::string_view /*resource*/, size_t /*first*/,
                         size_t /*count*/) {}
    /// May move a vertex's position, before it is clipped and snapped.
    virtual void onCorner(std::array<float, 4>& /*position*/, std::array<uint32_t, 2> /*target*/) {}
    /// A fragment has passed all tests, and is written to its pixel.
    virtual void onFragment(const Invocation& /*invocation*/) {}
};

}  // namespace dxlens::cpu
