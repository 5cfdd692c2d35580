#pragma once

#include "core/cpu/code.h"

#include <llvm/ADT/DenseMap.h>

namespace dxlens::cpu {

/// Hands out the rows of a `Code`, and appends its steps.
class StepWriter {
public:
    /// With `hoists`, a step on constants alone goes into the preamble.
    StepWriter(Code& code, bool hoists) : code_(code), hoists_(hoists) {}

    Code& code() const { return code_; }
    /// Of the steps from now on.
    Site site;
    bool flushesDenormals = false;

    /// Each has the rows, bits and so on of `type`.
    Operand allocate(Operand type);
    /// For a result that only the active lanes get.
    Operand allocateMasked(const Operand& type);
    Operand constant(const Operand& type, llvm::ArrayRef<uint32_t> words);
    Operand undefined(const Operand& type);
    /// What lies at `row`.
    Operand at(Row row, Operand type) const;

    void append(const Step& step);
    /// A step without side effects, on scalars.
    Operand compute(Kernel kernel, Flow flow, const Operand& type, llvm::ArrayRef<Operand> inputs, uint32_t detail = 0);
    /// The parts, one after another.
    Operand join(const Operand& type, llvm::ArrayRef<Operand> parts);
    /// In the active lanes only.
    void assign(const Operand& target, const Operand& source);
    /// Appends a step for `call`, which gets new rows for its result.
    Operand call(Kernel kernel, Call call);
    void appendNothing();

private:
    bool isInvariant(const Operand& operand) const;

    Code& code_;
    bool hoists_;
    std::vector<std::optional<uint32_t>> known_;  ///< by row
    std::vector<bool> isInvariant_;
    llvm::DenseMap<uint64_t, Row> words_;
};

inline constexpr Operand kWordType{.rows = 1, .bits = 32};

}  // namespace dxlens::cpu
