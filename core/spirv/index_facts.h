#pragma once

#include "core/spirv/assembler.h"

namespace dxlens::spirv {

/// What is known of computed 32-bit integers, so that an index which cannot leave its array needs no clamp. A clamp
/// costs little by itself, but keeps a driver from merging neighbouring accesses.
class IndexFacts {
public:
    explicit IndexFacts(const Assembler& module) : module_(module) {}

    /// Call it for each instruction; most tell nothing.
    void note(spv::Op op, Id result, Words operands) {
        if (op >= spv::OpIAdd && op <= spv::OpBitwiseAnd && operands.size() == 2)
            noteBinary(op, result, operands[0], operands[1]);
    }
    void setLargest(Id value, uint64_t largest);
    uint64_t largestOf(Id value) const;

private:
    void noteBinary(spv::Op op, Id result, Id left, Id right);

    const Assembler& module_;
    llvm::DenseMap<Id, uint32_t> largest_;
};

}  // namespace dxlens::spirv
