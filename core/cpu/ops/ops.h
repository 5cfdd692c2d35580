#pragma once

#include "core/cpu/ops/step_writer.h"
#include "core/cpu/wave.h"

// What each instruction does. One that computes becomes steps on rows; any other has a kernel for its `Call`.
namespace dxlens::cpu {

/// A binary operation, a cast, a comparison or a select, of scalars or of vectors.
Operand writeComputation(StepWriter& writer, const ir::Value& instruction, const Operand& type,
                         llvm::ArrayRef<Operand> operands);
/// Of the families Arithmetic and Conversion; `call.result` is only the type. Nothing for an opcode that it lacks.
std::optional<Operand> writeArithmetic(StepWriter& writer, const Call& call);
/// An integer of any width as a signed one of 32 bits. One that does not fit becomes -1.
Operand writeIndex(StepWriter& writer, const Operand& index);

using CallRunner = void (*)(Wave&, const Call&);
template <CallRunner Run>
void runCall(Wave& wave, const Step& step) {
    Run(wave, wave.code().calls[step.detail]);
}

/// Each is null for an opcode that it lacks.
Kernel bufferKernel(const Call& call);
Kernel textureKernel(const Call& call);
Kernel samplingKernel(const Call& call);
/// For the families Wave, Quad, Derivative and Pixel, and for the system values of a lane and of its group.
Kernel laneKernel(const Call& call);

/// Of a constant buffer, as the rows of a load's result.
llvm::SmallVector<uint32_t, 8> readConstants(const Descriptor& descriptor, const Call& call, uint32_t address,
                                             bool hasMinimumPrecision);

/// For a `Step` whose first input is the element and whose detail is a position in `Code::bindings`.
void makeHandle(Wave& wave, const Step& step);

// Memory. The first input is the pointer.

/// The second input is an index, and the detail a position in `Code::terms`.
void offsetPointer(Wave& wave, const Step& step);
/// The detail is a position in `Code::layouts`.
void loadMemory(Wave& wave, const Step& step);
/// Likewise, and the second input is the value.
void storeMemory(Wave& wave, const Step& step);
/// The inputs after the pointer are the value and, if there are three, what the old one must be. The detail is an
/// `ir::AtomicOp`.
void updateMemory(Wave& wave, const Step& step);
uint64_t atomicResult(ir::AtomicOp op, uint64_t old, uint64_t value, uint32_t bits);

}  // namespace dxlens::cpu
