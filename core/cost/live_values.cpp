#include "core/cost/live_values.h"

#include "core/cost/kinds.h"
#include "core/dxil/calls.h"

namespace dxlens::cost {
namespace {

/// Of one value. DXIL's longest vector has as many.
constexpr uint64_t kMostLiveParts = 1024;

/// Each part that it visits takes 1 of `budget`.
uint32_t wordsIn(const ir::Module& module, ir::TypeId id, uint64_t& budget) {
    const ir::Type& type = module[id];
    if (type.isScalar())
        return type.bits > 32 ? 2 : 1;
    uint32_t words = 0;
    for (uint64_t part = 0; part < type.partCount() && budget > 0; ++part) {
        --budget;
        words += wordsIn(module, type.part(part), budget);
    }
    return words;
}

}  // namespace

std::vector<LiveRange> liveRangesOf(const ir::Module& module, ir::FunctionId function, ir::Liveness& liveness,
                                    const llvm::DenseSet<ir::ValueId>& divergent) {
    std::vector<LiveRange> ranges;
    const auto add = [&](ir::ValueId value, std::optional<uint64_t> part, uint32_t words) {
        if (words == 0)
            return;
        const size_t first = ranges.size();
        const LiveCount count = {words, divergent.contains(value) ? words : 0};
        for (const ir::LiveSpan& span : liveness.spansOf(value, ir::usesOf(module, value, part))) {
            if (ranges.size() > first && ranges.back().end == span.begin)
                ranges.back().end = span.end;
            else if (span.begin < span.end)
                ranges.push_back({value, span.begin, span.end, count});
        }
    };
    const std::vector<ir::ValueId> instructions = module.instructions(function);
    for (const ir::ValueId value : llvm::concat<const ir::ValueId>(module[function].arguments, instructions)) {
        if (!module.isUsed(value) || isResourceObject(module, value) ||
            dxil::OpCall(module, value).has(dxil::kAllocatesQuery))
            continue;
        const ir::Type& type = module.typeOf(value);
        uint64_t budget = kMostLiveParts;
        if (type.isScalar())
            add(value, std::nullopt, wordsIn(module, module[value].type, budget));
        for (uint64_t part = 0; part < std::min(type.partCount(), kMostLiveParts); ++part)
            add(value, part, wordsIn(module, type.part(part), budget));
    }
    return ranges;
}

std::vector<LiveCount> liveCountsOf(llvm::ArrayRef<LiveRange> ranges, size_t instructionCount) {
    // First the change at each position, which may wrap round; then the running sums.
    std::vector<LiveCount> counts(instructionCount + 1);
    for (const LiveRange& range : ranges) {
        counts[range.begin].all += range.count.all;
        counts[range.begin].perLane += range.count.perLane;
        counts[range.end].all -= range.count.all;
        counts[range.end].perLane -= range.count.perLane;
    }
    counts.pop_back();
    for (size_t position = 1; position < counts.size(); ++position) {
        counts[position].all += counts[position - 1].all;
        counts[position].perLane += counts[position - 1].perLane;
    }
    return counts;
}

}  // namespace dxlens::cost
