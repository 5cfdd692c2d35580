#pragma once

#include "core/ir/module.h"
#include "core/spirv/operand.h"

#include <deque>

namespace dxlens::spirv {

/// The latest translation of each value of one module. All inlined copies of a function share it: a copy sets each
/// value before it reads it, and only recursion, which is refused, has two copies under way at once.
class ValueTable {
public:
    explicit ValueTable(const ir::Module& module) : entries_(module.valueCount()) {}

    /// Most values are one plain scalar, and need no Operand. None for any other.
    Id scalarOf(ir::ValueId id) const { return entries_[id.index].scalar; }
    void setScalar(ir::ValueId id, Id scalar) { entries_[id.index].scalar = scalar; }

    /// Null for a value that was never set.
    const Operand* findOperand(ir::ValueId id) const {
        const uint32_t position = entries_[id.index].position;
        return position == kNone ? nullptr : &operands_[position];
    }
    void setOperand(ir::ValueId id, Operand operand) {
        Entry& entry = entries_[id.index];
        entry.scalar = 0;
        if (entry.position != kNone) {
            operands_[entry.position] = std::move(operand);
            return;
        }
        entry.position = operands_.size();
        operands_.push_back(std::move(operand));
    }

    /// One bit for each member of a struct that the code reads, so that a load can leave out the others.
    uint32_t usedMembersOf(ir::ValueId id) const { return entries_[id.index].usedMembers; }
    void addUse(ir::ValueId id, const ir::Value& user) {
        entries_[id.index].usedMembers |= user.is(ir::Op::ExtractValue) ? 1U << (user.indices.front() % 32) : ~0U;
    }

private:
    static constexpr uint32_t kNone = ~0U;
    struct Entry {
        Id scalar = 0;
        uint32_t position = kNone;  ///< in `operands_`
        uint32_t usedMembers = 0;
    };

    std::vector<Entry> entries_;
    std::deque<Operand> operands_;
};

}  // namespace dxlens::spirv
