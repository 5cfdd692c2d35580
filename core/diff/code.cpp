#include "core/diff/code.h"

#include "core/diff/alignment.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>
#include <unordered_map>

namespace dxlens::diff {
namespace {

using dxil::Shader;

/// Entry points pair up whatever they are called; other functions by symbol, and then by name, so that a function
/// whose parameters changed is still itself.
std::vector<FunctionDiff> pairFunctions(const Shader& before, const Shader& after) {
    std::vector<FunctionDiff> pairs;
    llvm::DenseSet<ir::FunctionId> takenBefore;
    llvm::DenseSet<ir::FunctionId> takenAfter;
    const auto add = [&](ir::FunctionId old, ir::FunctionId current) {
        const std::string_view name = current ? after.module.nameOf(current) : before.module.nameOf(old);
        pairs.push_back({.name = std::string(dxil::unmangled(name)), .before = old, .after = current});
        takenBefore.insert(old);
        takenAfter.insert(current);
    };
    const auto addIfFree = [&](ir::FunctionId old, ir::FunctionId current) {
        if (old && current && before.module[old].isDefined() && after.module[current].isDefined() &&
            !takenBefore.contains(old) && !takenAfter.contains(current))
            add(old, current);
    };

    if (!before.isLibrary() && !after.isLibrary()) {
        addIfFree(before.entry().function, after.entry().function);
        addIfFree(before.entry().tessellation.patchConstantFunction, after.entry().tessellation.patchConstantFunction);
    }
    for (const ir::FunctionId function : after.module.functions())
        addIfFree(before.module.findFunction(after.module.nameOf(function)), function);
    llvm::StringMap<ir::FunctionId> unpaired;
    for (const ir::FunctionId function : before.module.functions())
        if (!takenBefore.contains(function))
            unpaired.try_emplace(dxil::unmangled(before.module.nameOf(function)), function);
    for (const ir::FunctionId function : after.module.functions()) {
        addIfFree(unpaired.lookup(dxil::unmangled(after.module.nameOf(function))), function);
        if (after.module[function].isDefined() && !takenAfter.contains(function))
            add({}, function);
    }
    for (const ir::FunctionId function : before.module.functions())
        if (before.module[function].isDefined() && !takenBefore.contains(function))
            add(function, {});
    return pairs;
}

class RowBuilder {
public:
    RowBuilder(Fingerprinter& before, Fingerprinter& after)
        : beforePrints_(before), afterPrints_(after), before_(before.module()), after_(after.module()),
          valuePartners_(before_.valueCount()), blockPartners_(before_.blockCount()) {}

    void fill(FunctionDiff& function, std::span<const Line> before, std::span<const Line> after, Kinship kinship) {
        const std::vector<Pair> pairs = align(before, after, kinship == Kinship::Patched);
        notePartners(before, after, pairs);
        Pair next;
        const auto addUpTo = [&](size_t beforeEnd, size_t afterEnd) {
            while (next.before < beforeEnd)
                add(function, {.status = Status::Removed, .before = placeOf(before[next.before++])});
            while (next.after < afterEnd)
                add(function, {.status = Status::Added, .after = placeOf(after[next.after++])});
        };
        for (const Pair pair : pairs) {
            addUpTo(pair.before, pair.after);
            const Line& old = before[next.before++];
            const Line& current = after[next.after++];
            add(function, {isSame(old, current) ? Status::Same : Status::Changed, placeOf(old), placeOf(current)});
        }
        addUpTo(before.size(), after.size());
    }

private:
    static Place placeOf(const Line& line) { return {line.block, line.instruction}; }

    static void add(FunctionDiff& function, const Row& row) {
        function.rows.push_back(row);
        if (row.isLabel() || row.status == Status::Same)
            return;
        Counts& counts = function.counts;
        ++(row.status == Status::Added     ? counts.added
           : row.status == Status::Removed ? counts.removed
                                           : counts.changed);
    }

    void notePartners(const Line& before, const Line& after) {
        if (before.instruction)
            valuePartners_[before.instruction.index] = after.instruction;
        else
            blockPartners_[before.block.index] = after.block;
    }

    /// A line that only moved shows as removed and added, but it is still the same operand to its users.
    void notePartners(std::span<const Line> before, std::span<const Line> after, const std::vector<Pair>& pairs) {
        std::vector<bool> isPairedBefore(before.size());
        std::vector<bool> isPairedAfter(after.size());
        for (const Pair pair : pairs) {
            notePartners(before[pair.before], after[pair.after]);
            isPairedBefore[pair.before] = isPairedAfter[pair.after] = true;
        }
        std::unordered_map<uint64_t, std::vector<const Line*>> arrivals;
        for (size_t index = after.size(); index-- > 0;)
            if (!isPairedAfter[index])
                arrivals[after[index].hash(Detail::Complete)].push_back(&after[index]);
        for (size_t index = 0; index < before.size(); ++index) {
            const auto found =
                isPairedBefore[index] ? arrivals.end() : arrivals.find(before[index].hash(Detail::Complete));
            if (found != arrivals.end() && !found->second.empty()) {
                notePartners(before[index], *found->second.back());
                found->second.pop_back();
            }
        }
    }

    /// The Own hash has already compared the operands that are not computed.
    bool corresponds(ir::ValueId before, ir::ValueId after) const {
        return before_[before].isInstruction() ? valuePartners_[before.index] == after : !after_[after].isInstruction();
    }

    /// An edge belongs to the branch that takes it, which stays the same when code above it gets blocks of its own.
    ir::BlockId sourceOfEdge(ir::BlockId before) const {
        const ir::ValueId branch = valuePartners_[before_[before].last.index];
        return branch ? after_[branch].block : blockPartners_[before.index];
    }

    bool phisCorrespond(const ir::Value& before, const ir::Value& after) const {
        llvm::SmallDenseMap<ir::BlockId, ir::ValueId, 4> incoming;
        for (const auto [block, value] : llvm::zip(after.targets, after.operands))
            incoming[block] = value;
        return llvm::all_of(llvm::zip(before.targets, before.operands), [&](const auto& input) {
            const auto [block, value] = input;
            const ir::ValueId other = incoming.lookup(sourceOfEdge(block));
            return other && corresponds(value, other) &&
                   (before_[value].isInstruction() ||
                    beforePrints_.ofConstant(value) == afterPrints_.ofConstant(other));
        });
    }

    bool isSame(const Line& beforeLine, const Line& afterLine) const {
        if (!beforeLine.instruction)
            return true;
        const ir::Value& before = before_[beforeLine.instruction];
        const ir::Value& after = after_[afterLine.instruction];
        if (beforeLine.hash(Detail::Own) != afterLine.hash(Detail::Own))
            return false;
        if (before.op == ir::Op::Phi)
            return phisCorrespond(before, after);
        const auto operandsCorrespond = [&](ir::ValueId old, ir::ValueId current) { return corresponds(old, current); };
        const auto targetsCorrespond = [&](ir::BlockId old, ir::BlockId current) {
            return blockPartners_[old.index] == current;
        };
        return std::ranges::equal(before.targets, after.targets, targetsCorrespond) &&
               (std::ranges::equal(before.operands, after.operands, operandsCorrespond) ||
                (commutes(before.op) && corresponds(before.operands[0], after.operands[1]) &&
                 corresponds(before.operands[1], after.operands[0])));
    }

    Fingerprinter& beforePrints_;
    Fingerprinter& afterPrints_;
    const ir::Module& before_;
    const ir::Module& after_;
    std::vector<ir::ValueId> valuePartners_;
    std::vector<ir::BlockId> blockPartners_;
};

}  // namespace

std::string_view nameOf(Status status) {
    static constexpr std::string_view kNames[] = {"same", "added", "removed", "changed"};
    return kNames[static_cast<size_t>(status)];
}

Counts& Counts::operator+=(const Counts& other) {
    added += other.added;
    removed += other.removed;
    changed += other.changed;
    return *this;
}

std::vector<FunctionDiff> compareCode(const Shader& before, const Shader& after, std::span<const GlobalPair> globals,
                                      Kinship kinship) {
    std::vector<FunctionDiff> functions = pairFunctions(before, after);
    Fingerprinter beforePrints(before);
    Fingerprinter afterPrints(after);
    for (const auto [position, pair] : llvm::enumerate(globals)) {
        if (pair.before)
            beforePrints.identify(pair.before, position);
        if (pair.after)
            afterPrints.identify(pair.after, position);
    }
    RowBuilder builder(beforePrints, afterPrints);
    for (FunctionDiff& function : functions)
        builder.fill(function, beforePrints.linesOf(function.before), afterPrints.linesOf(function.after), kinship);
    return functions;
}

std::vector<Hunk> hunksOf(const FunctionDiff& function, size_t contextRows) {
    std::vector<Hunk> hunks;
    for (size_t index = 0; index < function.rows.size(); ++index) {
        if (function.rows[index].status == Status::Same)
            continue;
        const size_t first = index - std::min(index, contextRows);
        // Hiding a single row would take as much room as showing it.
        if (hunks.empty() || first > hunks.back().end + 1)
            hunks.push_back({.first = first});
        hunks.back().end = std::min(index + 1 + contextRows, function.rows.size());
    }
    return hunks;
}

}  // namespace dxlens::diff
