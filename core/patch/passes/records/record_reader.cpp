#include "core/patch/passes/records/record_reader.h"

#include "core/dxil/calls.h"
#include "core/dxil/constant_buffers.h"
#include "core/patch/edits.h"
#include "core/patch/passes/records/host_bindings.h"

#include <algorithm>
#include <cstddef>

namespace dxlens::patch {
namespace {

using dxil::DxOp;
using ir::Op;
using ir::ValueId;

constexpr uint32_t kWordBytes = 4;

/// Reads the scalars of one load, which lie at `index * scale` bytes and a little more into the constants.
class ScalarReader {
public:
    ScalarReader(ir::Module& module, RecordReader& record, const dxil::ConstantLoad& load,
                 const raytracing::RecordField& constants)
        : module_(module), builder_(module, load.call), record_(record), constants_(constants), index_(load.address),
          scale_(load.addressUnit), scalarBytes_(load.scalarBytes) {}

    /// Call it with ascending offsets: the first one decides where the words are loaded from.
    ValueId read(ir::TypeId type, uint32_t offset) {
        const std::optional<uint64_t> index = module_.integerOf(index_);
        const uint64_t limit = indexLimit(offset);
        if (index.value_or(0) >= limit) {
            overrun = overrun.value_or(index.value_or(0) * scale_ + offset);
            return module_.zero(type);
        }
        const ValueId isInside = index ? ValueId{} : isBelow(limit);
        if (!words_)
            loadWords(offset, isInside);
        const ValueId value = assemble(type, offset);
        return index ? value : builder_.select(isInside, value, module_.zero(type));
    }

    std::optional<uint64_t> overrun;

private:
    /// How many values of the index keep a scalar inside the constants.
    uint64_t indexLimit(uint32_t offset) const {
        return offset + scalarBytes_ > constants_.size ? 0 : (constants_.size - offset - scalarBytes_) / scale_ + 1;
    }

    ValueId isBelow(uint64_t limit) {
        if (std::exchange(testedLimit_, limit) != limit)
            test_ = builder_.compare(ir::Predicate::ULt, index_, builder_.u32(limit));
        return test_;
    }

    void loadWords(uint32_t offset, ValueId isInside) {
        firstWord_ = offset / kWordBytes;
        ValueId bytes =
            scaleWord(builder_, isInside ? builder_.select(isInside, index_, builder_.u32(0)) : index_, scale_);
        if (scale_ % kWordBytes != 0 && scalarBytes_ < kWordBytes) {
            const ValueId inWord = builder_.binary(Op::And, bytes, builder_.u32(kWordBytes - 1));
            shift_ = scaleWord(builder_, inWord, 8);
            bytes = builder_.binary(Op::Sub, bytes, inWord);
        }
        words_ = record_.load(builder_,
                              addWords(builder_, bytes, builder_.u32(constants_.offset + firstWord_ * kWordBytes)));
    }

    ValueId word(uint32_t number) {
        ValueId& extracted = extracted_[number - firstWord_];
        if (!extracted)
            extracted = builder_.extractValue(words_, number - firstWord_);
        return extracted;
    }

    ValueId assemble(ir::TypeId type, uint32_t offset) {
        const ir::Type& wanted = module_[type];
        ValueId bits = word(offset / kWordBytes);
        if (scalarBytes_ == 8)
            return join(type, bits, word(offset / kWordBytes + 1));
        if (scalarBytes_ == kWordBytes && wanted.isFloat()) {
            bits = builder_.cast(Op::BitCast, bits, module_.types.floating(32));
            return wanted.bits == 32 ? bits
                                     : builder_.cast(Op::FPTrunc, bits, type);  // min precision is stored in full
        }
        if (shift_ || offset % kWordBytes != 0)
            bits = builder_.binary(Op::LShr, bits, shift_ ? shift_ : builder_.u32(offset % kWordBytes * 8));
        if (wanted.bits < 32)
            bits = builder_.cast(Op::Trunc, bits, module_.types.integer(wanted.bits));
        return wanted.isFloat() ? builder_.cast(Op::BitCast, bits, type) : bits;
    }

    ValueId join(ir::TypeId type, ValueId low, ValueId high) {
        // MakeDouble, unlike a bitcast, asks for no 64-bit integer support.
        if (module_[type].isFloat())
            return dxil::callOp(builder_, DxOp::MakeDouble, type, {low, high});
        const ValueId upper =
            builder_.binary(Op::Shl, builder_.cast(Op::ZExt, high, type), module_.constantInteger(type, 32));
        return builder_.binary(Op::Or, upper, builder_.cast(Op::ZExt, low, type));
    }

    ir::Module& module_;
    ir::Builder builder_;
    RecordReader& record_;
    const raytracing::RecordField& constants_;
    ValueId index_;
    uint32_t scale_;
    uint32_t scalarBytes_;
    uint64_t testedLimit_ = 0;
    ValueId test_;
    ValueId words_;
    uint32_t firstWord_ = 0;
    ValueId shift_;  ///< of a narrow scalar that is addressed by its byte
    std::array<ValueId, 4> extracted_;
};

}  // namespace

ValueId addWords(ir::Builder& builder, ValueId left, ValueId right) {
    const std::optional<uint64_t> first = builder.module().integerOf(left);
    const std::optional<uint64_t> second = builder.module().integerOf(right);
    if (first && second)
        return builder.u32(*first + *second);
    return first == 0U ? right : second == 0U ? left : builder.binary(Op::Add, left, right);
}

ValueId scaleWord(ir::Builder& builder, ValueId value, uint32_t factor) {
    if (const std::optional<uint64_t> constant = builder.module().integerOf(value))
        return builder.u32(*constant * factor);
    return factor == 1 ? value : builder.binary(Op::Mul, value, builder.u32(factor));
}

RecordReader::RecordReader(dxil::Shader& library, ir::FunctionId function, raytracing::TableKind table,
                           ir::FunctionId recordOffset)
    : library_(library), start_(library.module, library.module[function].blocks.front()), table_(table),
      recordOffset_(recordOffset) {
    start_.moveToStart(function);
}

ValueId RecordReader::load(ir::Builder& builder, ValueId offset) {
    if (!tableHandle_) {
        tableHandle_ = createHandle(library_, start_, declareTable(library_, table_));
        recordStart_ = recordOffset_ ? start_.call(recordOffset_, {}) : start_.u32(0);
    }
    const ir::TypeId word = library_.module.types.integer(32);
    return dxil::callOp(builder, DxOp::BufferLoad, word,
                        {tableHandle_, addWords(builder, recordStart_, offset), library_.module.undef(word)});
}

ValueId RecordReader::heapStart(bool isSamplerHeap) {
    constexpr uint32_t kRow = offsetof(DispatchConstants, samplerHeapStart) / dxil::kBufferRowBytes;
    if (!heapStarts_) {
        const ValueId constants = createHandle(library_, start_, declareDispatchConstants(library_));
        heapStarts_ = dxil::callOp(start_, DxOp::CBufferLoadLegacy, library_.module.types.integer(32),
                                   {constants, start_.u32(kRow)});
    }
    ValueId& start = extractedStarts_[isSamplerHeap ? 1 : 0];
    const size_t offset =
        isSamplerHeap ? offsetof(DispatchConstants, samplerHeapStart) : offsetof(DispatchConstants, resourceHeapStart);
    if (!start)
        start = start_.extractValue(heapStarts_, offset % dxil::kBufferRowBytes / kWordBytes);
    return start;
}

ConstantsRead readConstants(dxil::Shader& library, RecordReader& record, ValueId load,
                            const raytracing::RecordField& constants) {
    const dxil::ConstantLoad decoded = *dxil::constantLoad(library, load);
    std::vector<dxil::ConstantRead> parts = dxil::readsOf(library, decoded);
    std::ranges::stable_sort(parts, {}, &dxil::ConstantRead::offsetInLoad);
    ScalarReader scalars(library.module, record, decoded, constants);
    ConstantsRead read;
    for (const dxil::ConstantRead& part : parts)
        read.replacements.emplace_back(part.instruction,
                                       scalars.read(library.module[part.instruction].type, part.offsetInLoad));
    read.overrun = scalars.overrun;
    return read;
}

}  // namespace dxlens::patch
