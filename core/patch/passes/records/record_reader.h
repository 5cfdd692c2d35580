#pragma once

#include "core/ir/builder.h"
#include "core/patch/passes/records/patch_records.h"

namespace dxlens::patch {

/// `left + right` and `value * factor` in 32 bits, without an instruction where none is needed.
ir::ValueId addWords(ir::Builder& builder, ir::ValueId left, ir::ValueId right);
ir::ValueId scaleWord(ir::Builder& builder, ir::ValueId value, uint32_t factor);

/// Adds the code with which one function reads its record. What all reads share goes to the function's start, once.
class RecordReader {
public:
    /// `recordOffset` is the host's function; none for a raygen record, which starts its table.
    RecordReader(dxil::Shader& library, ir::FunctionId function, raytracing::TableKind table,
                 ir::FunctionId recordOffset);

    /// Four words from a byte offset in the record on; extract those that are wanted.
    ir::ValueId load(ir::Builder& builder, ir::ValueId offset);
    /// The low word of a heap's start handle.
    ir::ValueId heapStart(bool isSamplerHeap);
    /// For values that the whole function may use.
    ir::Builder& start() { return start_; }

private:
    dxil::Shader& library_;
    ir::Builder start_;
    raytracing::TableKind table_;
    ir::FunctionId recordOffset_;
    ir::ValueId tableHandle_;
    ir::ValueId recordStart_;
    ir::ValueId heapStarts_;
    std::array<ir::ValueId, 2> extractedStarts_;
};

/// What became of one load of root constants.
struct ConstantsRead {
    std::vector<std::pair<ir::ValueId, ir::ValueId>> replacements;  ///< each used value, and what now gives it
    std::optional<uint64_t> overrun;                                ///< the offset of a read past the last constant
};

/// Adds the code that takes the place of a cbufferLoad, or of the used parts of a cbufferLoadLegacy. What lies past the
/// constants reads as zero, never as the next argument.
ConstantsRead readConstants(dxil::Shader& library, RecordReader& record, ir::ValueId load,
                            const raytracing::RecordField& constants);

}  // namespace dxlens::patch
