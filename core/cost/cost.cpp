#include "core/cost/cost.h"

#include "core/cost/divergence.h"

#include <llvm/Support/MathExtras.h>
#include <set>

namespace dxlens::cost {
namespace {

using Count = std::optional<uint64_t>;

Count sumOf(Count left, Count right) {
    return left && right ? Count(llvm::SaturatingAdd(*left, *right)) : std::nullopt;
}

Count productOf(Count left, Count right) {
    return left && right ? Count(llvm::SaturatingMultiply(*left, *right)) : std::nullopt;
}

void raise(LiveCount& peak, LiveCount live) {
    peak = {std::max(peak.all, live.all), std::max(peak.perLane, live.perLane)};
}

void addCode(Totals& totals, const Totals& function) {
    totals.counts.add(function.counts);
    totals.loops += function.loops;
    totals.divergentBranches += function.divergentBranches;
    raise(totals.peakLive, function.peakLive);
}

void addArray(Totals& totals, const Array& array) {
    uint64_t& bytes = array.storage == Storage::Local         ? totals.localArrayBytes
                      : array.storage == Storage::GroupShared ? totals.groupsharedBytes
                                                              : totals.tableBytes;
    bytes = llvm::SaturatingAdd(bytes, array.bytes);
}

class CostAnalysis {
public:
    CostAnalysis(const dxil::Shader& shader, const dxil::SourceMap& sources)
        : shader_(shader), module_(shader.module), sources_(sources) {}

    Expected<ShaderCost> run() && {
        cost_.arrays = findArrays(module_, sources_);
        for (const auto [index, array] : llvm::enumerate(cost_.arrays))
            for (const ir::FunctionId user : array.users)
                arraysOf_[user].push_back(index);
        for (const dxil::EntryPoint& entry : shader_.entries)
            DXLENS_TRY(addEntry({entry.name, entry.stage}, {entry.function, entry.tessellation.patchConstantFunction}));
        // An export that another one calls is counted with that one, whichever is declared first.
        for (const bool mayBeCalled : {false, true})
            for (const ir::FunctionId function : module_.functions())
                if (isIdleExport(function) && (mayBeCalled || !module_.isUsed(module_[function].value)))
                    DXLENS_TRY(addEntry({std::string(dxil::unmangled(module_.nameOf(function)))}, {function}));
        addTotals();
        cost_.absentFunctions.assign(absent_.begin(), absent_.end());
        return std::move(cost_);
    }

private:
    static constexpr uint32_t kDeepestCall = 64;

    bool isIdleExport(ir::FunctionId function) const {
        return shader_.isLibrary() && module_[function].isDefined() && !positions_.contains(function) &&
               module_[function].linkage != ir::Linkage::Internal;
    }

    Error addEntry(EntryCost entry, llvm::ArrayRef<ir::FunctionId> roots) {
        std::set<size_t> functions;
        std::set<size_t> arrays;
        for (const ir::FunctionId root : roots) {
            if (!root || !module_[root].isDefined())
                continue;
            DXLENS_TRY(addWithCallees(root, 0));
            entry.totals.unrolledInstructions =
                sumOf(entry.totals.unrolledInstructions, costOf(root).totals.unrolledInstructions);
            for (const ir::FunctionId function : ir::reachableFunctions(module_, root)) {
                functions.insert(positions_.at(function));
                arrays.insert(arraysOf_[function].begin(), arraysOf_[function].end());
            }
        }
        entry.functions.assign(functions.begin(), functions.end());
        for (const size_t function : functions)
            addCode(entry.totals, cost_.functions[function].totals);
        for (const size_t array : arrays)
            addArray(entry.totals, cost_.arrays[array]);
        // A shader is given all the group memory that it declares, also what it does not use.
        for (const Array& array : cost_.arrays)
            if (!shader_.isLibrary() && array.storage == Storage::GroupShared && array.users.empty())
                addArray(entry.totals, array);
        cost_.entries.push_back(std::move(entry));
        return Error::success();
    }

    void addTotals() {
        Totals& totals = cost_.totals;
        for (const FunctionCost& function : cost_.functions)
            addCode(totals, function.totals);
        for (const EntryCost& entry : cost_.entries) {
            totals.unrolledInstructions = sumOf(totals.unrolledInstructions, entry.totals.unrolledInstructions);
            totals.localArrayBytes = std::max(totals.localArrayBytes, entry.totals.localArrayBytes);
            totals.groupsharedBytes = std::max(totals.groupsharedBytes, entry.totals.groupsharedBytes);
            totals.tableBytes = std::max(totals.tableBytes, entry.totals.tableBytes);
        }
    }

    const FunctionCost& costOf(ir::FunctionId function) const { return cost_.functions[positions_.at(function)]; }

    Error addWithCallees(ir::FunctionId function, uint32_t depth) {
        if (positions_.contains(function))
            return Error::success();
        if (depth > kDeepestCall)
            return failure("{} calls itself, or is more than {} calls deep, so it cannot be measured; mend the calls",
                           dxil::unmangled(module_.nameOf(function)), kDeepestCall);
        const std::vector<ir::ValueId> instructions = module_.instructions(function);
        for (const ir::ValueId id : instructions)
            if (const ir::FunctionId callee = module_[id].callee; callee && module_[callee].isDefined())
                DXLENS_TRY(addWithCallees(callee, depth + 1));
        FunctionCost cost = analyzeFunction(function, instructions);
        positions_[function] = cost_.functions.size();
        cost_.functions.push_back(std::move(cost));
        return Error::success();
    }

    FunctionCost analyzeFunction(ir::FunctionId function, const std::vector<ir::ValueId>& instructions) {
        ir::Liveness liveness(module_, function);
        const LoopForest forest(module_, liveness.cfg());
        const Divergence divergence = findDivergence(module_, function, liveness.cfg(), forest);
        FunctionCost cost{.function = function,
                          .name = std::string(dxil::unmangled(module_.nameOf(function))),
                          .liveRanges = liveRangesOf(module_, function, liveness, divergence.values)};
        const std::vector<LiveCount> live = liveCountsOf(cost.liveRanges, instructions.size());
        cost.instructions.reserve(instructions.size());
        for (const auto [id, count] : llvm::zip(instructions, live)) {
            const ir::Value& instruction = module_[id];
            if (!forest.isReached(instruction.block)) {
                cost.instructions.push_back({id});
                continue;
            }
            addInstruction(cost, {id, weightOf(shader_, id), count}, forest.innermostOf(instruction.block));
            if (instruction.targets.size() > 1 && ir::isTerminator(instruction.op) && divergence.values.contains(id))
                ++cost.totals.divergentBranches;
        }
        if (forest.isIrreducible())
            cost.totals.unrolledInstructions.reset();
        cost.totals.loops = forest.loops().size();
        for (const Loop& loop : forest.loops())
            addLoop(cost, loop, liveness, divergence.loops.contains(&loop));
        return cost;
    }

    void addInstruction(FunctionCost& cost, InstructionCost instruction, const Loop* loop) {
        Count runs = instruction.weight.count;
        const ir::FunctionId callee = module_[instruction.id].callee;
        if (callee && module_[callee].isDefined()) {
            const Totals& inner = costOf(callee).totals;
            instruction.live.all += inner.peakLive.all;
            instruction.live.perLane += inner.peakLive.perLane;
            runs = sumOf(runs, inner.unrolledInstructions);
        } else if (callee && instruction.weight.count > 0 && !module_.nameOf(callee).starts_with("dx.")) {
            absent_.emplace(dxil::unmangled(module_.nameOf(callee)));
            runs.reset();
        }
        for (; loop; loop = loop->parent)
            runs = productOf(runs, loop->trips);
        Totals& totals = cost.totals;
        totals.unrolledInstructions = sumOf(totals.unrolledInstructions, runs);
        totals.counts.add(instruction.weight);
        if (instruction.live.all > totals.peakLive.all)
            cost.peak = static_cast<uint32_t>(cost.instructions.size());
        raise(totals.peakLive, instruction.live);
        cost.instructions.push_back(instruction);
    }

    void addLoop(const FunctionCost& function, const Loop& loop, const ir::Liveness& liveness, bool isDivergent) {
        const ir::ValueId branch = module_[loop.latches.back()].last;
        LoopCost cost{.function = function.name,
                      .branch = branch,
                      .source = dxil::sourceLineOf(sources_, branch),
                      .depth = loop.depth,
                      .trips = loop.trips,
                      .isDivergent = isDivergent,
                      .owner = function.function};
        for (const ir::BlockId block : loop.blocks) {
            const uint32_t last = liveness.positionOf(module_[block].last);
            for (uint32_t position = liveness.positionOf(module_[block].first); position <= last; ++position) {
                const InstructionCost& instruction = function.instructions[position];
                cost.counts.add(instruction.weight);
                cost.begin = std::min(cost.begin, position);
                cost.end = std::max(cost.end, position + 1);
                cost.peakLive = std::max(cost.peakLive, instruction.live.all);
                if (!cost.source)
                    cost.source = dxil::sourceLineOf(sources_, instruction.id);
            }
        }
        cost_.loops.push_back(std::move(cost));
    }

    const dxil::Shader& shader_;
    const ir::Module& module_;
    const dxil::SourceMap& sources_;
    ShaderCost cost_;
    llvm::DenseMap<ir::FunctionId, size_t> positions_;  ///< in `cost_.functions`
    llvm::DenseMap<ir::FunctionId, std::vector<size_t>> arraysOf_;
    std::set<std::string> absent_;
};

}  // namespace

const FunctionCost* ShaderCost::busiestFunction() const {
    const auto busiest =
        std::ranges::max_element(functions, {}, [](const FunctionCost& one) { return one.totals.peakLive.all; });
    return busiest == functions.end() ? nullptr : &*busiest;
}

Expected<ShaderCost> analyzeCost(const dxil::Shader& shader, const dxil::SourceMap& sources) {
    if (shader.form != dxil::Form::Bitcode && shader.form != dxil::Form::Listing)
        return failure("{}: holds no DXIL code to measure; compile it with DXC for shader model 6", shader.path);
    DXLENS_TRY(dxil::requireKnownCode(shader, "measured"));
    return within(shader.path, CostAnalysis(shader, sources).run());
}

}  // namespace dxlens::cost
