// Local arrays, static variables, group memory and payloads.
#include "core/cpu/ops/ops.h"
#include "core/cpu/races.h"
#include "core/support/text.h"

#include <cstring>

namespace dxlens::cpu {
namespace {

/// One lane's way into a region.
class Pointee {
public:
    /// It is false, with a fault, unless `bytes` fit there.
    Pointee(Wave& wave, Row pointer, uint32_t lane, uint32_t bytes, Use use)
        : wave_(wave), region_(wave.region(wave.words(pointer)[lane])), lane_(lane) {
        const uint32_t offset = wave.words(pointer + 1)[lane];
        isInside_ = uint64_t{offset} + bytes <= region_.size && (use == Use::Read || !region_.isReadOnly);
        start_ = size_t{lane} * region_.laneStride + offset;
        if (!isInside_) [[unlikely]]
            raiseOutside(use);
    }

    explicit operator bool() const { return isInside_; }

    uint32_t read(MemoryPart part) const {
        uint32_t word = 0;
        copyBytes(&word, region_.bytes + start_ + part.offset, part.bytes);
        return word;
    }
    void write(MemoryPart part, uint32_t word) const {
        copyBytes(region_.bytes + start_ + part.offset, &word, part.bytes);
    }

    Mark mark(MemoryPart part) const {
        Mark result = 0;
        for (const Mark mark : marksOf(part))
            result = either(result, mark);
        return result;
    }
    void setMark(MemoryPart part, Mark mark) const { std::ranges::fill(marksOf(part), mark); }

    void noteUse(MemoryPart part, Use use, bool changes) const {
        if (region_.accesses && part.bytes != 0)
            cpu::noteUse(wave_, lane_, region_.accesses[(start_ + part.offset) / kBytesOfMark], {region_.name, true},
                         use, changes);
    }

private:
    static void copyBytes(void* target, const void* source, uint32_t bytes) {
        if (bytes == 4) [[likely]]
            std::memcpy(target, source, 4);
        else
            std::memcpy(target, source, bytes);
    }

    std::span<Mark> marksOf(MemoryPart part) const {
        if (!region_.marks)
            return {};
        return {region_.marks + (start_ + part.offset) / kBytesOfMark, part.bytes / kBytesOfMark};
    }

    void raiseOutside(Use use) const {
        wave_.raise(run::FaultKind::OutOfBounds, lane_, [&] {
            return text("This {} outside {}, which has {} bytes; a GPU may then use any other variable's value, or "
                        "overwrite it.",
                        use == Use::Read ? "reads" : "writes", region_.name, region_.size);
        });
    }

    Wave& wave_;
    const Region& region_;
    uint32_t lane_;
    size_t start_ = 0;
    bool isInside_ = false;
};

void checkPointer(Wave& wave, Row pointer) {
    wave.check({.row = pointer, .rows = 2}, Sink::Address);
}

uint32_t extentOf(llvm::ArrayRef<MemoryPart> parts) {
    return parts.empty() ? 0 : parts.back().offset + parts.back().bytes;
}

}  // namespace

void offsetPointer(Wave& wave, const Step& step) {
    const IndexTerm term = wave.code().terms[step.detail];
    const uint32_t lanes = wave.laneCount();
    const uint32_t* base = wave.words(step.inputs[0]);
    const uint32_t* indices = wave.words(step.inputs[1]);
    uint32_t* __restrict result = wave.words(step.result);
    std::copy_n(base, lanes, result);
    for (uint32_t lane = 0; lane < lanes; ++lane)
        result[lanes + lane] = term.offsetFrom(base[lanes + lane], indices[lane]);
}

void loadMemory(Wave& wave, const Step& step) {
    const llvm::ArrayRef<MemoryPart> parts = wave.code().layouts[step.detail];
    const uint32_t extent = extentOf(parts);
    checkPointer(wave, step.inputs[0]);
    for (const uint32_t lane : wave.active()) {
        const Pointee pointee(wave, step.inputs[0], lane, extent, Use::Read);
        for (Row row = step.result; const MemoryPart part : parts) {
            wave.words(row)[lane] = pointee ? pointee.read(part) : 0;
            if (wave.isSanitized()) {
                wave.setMark({.row = row}, lane, pointee ? pointee.mark(part) : 0);
                if (pointee)
                    pointee.noteUse(part, Use::Read, true);
            }
            ++row;
        }
    }
}

void storeMemory(Wave& wave, const Step& step) {
    const llvm::ArrayRef<MemoryPart> parts = wave.code().layouts[step.detail];
    const uint32_t extent = extentOf(parts);
    checkPointer(wave, step.inputs[0]);
    for (const uint32_t lane : wave.active()) {
        const Pointee pointee(wave, step.inputs[0], lane, extent, Use::Write);
        if (!pointee)
            continue;
        for (Row row = step.inputs[1]; const MemoryPart part : parts) {
            const uint32_t word = wave.words(row)[lane];
            if (wave.isSanitized()) {
                pointee.noteUse(part, Use::Write, pointee.read(part) != word || pointee.mark(part) == kNeverWritten);
                pointee.setMark(part, wave.marks(row)[lane]);
            }
            pointee.write(part, word);
            ++row;
        }
    }
}

uint64_t atomicResult(ir::AtomicOp op, uint64_t old, uint64_t value, uint32_t bits) {
    const bool isLess = llvm::SignExtend64(old, bits) < llvm::SignExtend64(value, bits);
    switch (op) {
    case ir::AtomicOp::Exchange: break;
    case ir::AtomicOp::Add: return old + value;
    case ir::AtomicOp::Sub: return old - value;
    case ir::AtomicOp::And: return old & value;
    case ir::AtomicOp::Nand: return ~(old & value);
    case ir::AtomicOp::Or: return old | value;
    case ir::AtomicOp::Xor: return old ^ value;
    case ir::AtomicOp::Max: return isLess ? value : old;
    case ir::AtomicOp::Min: return isLess ? old : value;
    case ir::AtomicOp::UMax: return std::max(old, value);
    case ir::AtomicOp::UMin: return std::min(old, value);
    }
    return value;
}

void updateMemory(Wave& wave, const Step& step) {
    const auto operandAt = [&](Row row) { return Operand{.row = row, .bits = step.resultBits}; };
    const Operand result = operandAt(step.result);
    const Operand value = operandAt(step.inputs[1]);
    const auto op = static_cast<ir::AtomicOp>(step.detail);
    const bool compares = step.inputCount == 3;
    const MemoryPart low{0, std::min(step.resultBits / 8U, 4U)};
    const MemoryPart high{low.bytes, step.resultBits == 64 ? 4U : 0};
    checkPointer(wave, step.inputs[0]);
    for (const uint32_t lane : wave.active()) {
        const Pointee pointee(wave, step.inputs[0], lane, low.bytes + high.bytes, Use::Atomic);
        const uint64_t old = pointee ? llvm::Make_64(pointee.read(high), pointee.read(low)) : 0;
        const Mark oldMark = pointee ? wave.placed(pointee.mark(low), lane) : 0;
        const bool writes = !compares || old == wave.bits(operandAt(step.inputs[2]), lane);
        wave.setBits(result, lane, old);
        wave.setMark(result, lane, oldMark);
        if (compares) {
            const Operand hasWritten{.row = result.row + result.rowsEach()};
            wave.setWord(hasWritten, lane, writes ? 1 : 0);
            wave.setMark(hasWritten, lane, oldMark);
        }
        if (!pointee)
            continue;
        pointee.noteUse(low, Use::Atomic, true);
        if (!writes)
            continue;
        const uint64_t next = atomicResult(op, old, wave.bits(value, lane), step.resultBits);
        pointee.write(low, llvm::Lo_32(next));
        pointee.write(high, llvm::Hi_32(next));
        const bool replaces = op == ir::AtomicOp::Exchange && !compares;
        pointee.setMark({0, low.bytes + high.bytes}, either(replaces ? 0 : oldMark, wave.mark(value, lane)));
    }
}

}  // namespace dxlens::cpu
