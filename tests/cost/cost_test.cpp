#include "core/cost/lines.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <set>

namespace dxlens::cost {
namespace {

struct Analyzed {
    explicit Analyzed(std::string_view name)
        : shader(test::loadShader(name)), sources(dxil::mapSources(*shader)),
          cost(test::valueOf(analyzeCost(*shader, sources))) {}

    LineCost line(std::string_view code) const {
        for (const LineCost& one : costByLine(cost, sources).lines)
            if (codeOf(one, sources).starts_with(code))
                return one;
        return {};
    }

    dxil::ShaderPtr shader;
    dxil::SourceMap sources;
    ShaderCost cost;
};

TEST(LibraryCost, CountsAnExportThatAnotherCallsOnlyWithThatOne) {
    EXPECT_THAT(Analyzed("verdict_edges/callee_first.lib.dxil").cost.entries,
                testing::ElementsAre(testing::Field(&EntryCost::name, "outer")));
}

TEST(Cost, EachLineHasItsOwnInstructionsAndThoseOfItsCalls) {
    const Analyzed lamp("cost/lamp.ps.dxil");
    EXPECT_EQ(describe(lamp.line("float4 colour").own), "1 texture");
    EXPECT_EQ(describe(lamp.line("return saturate").own), "4 float");
    const LineCost caller = lamp.line("return colour");
    EXPECT_EQ(describe(caller.own), "4 float, 4 interface");
    EXPECT_EQ(caller.inCalls, 4U);
}

TEST(Cost, CountersBetweenConstantsGiveTheTrips) {
    const ShaderCost cost = Analyzed("cost/counted.cs.dxil").cost;
    ASSERT_EQ(cost.loops.size(), 2U);
    const LoopCost& outer = cost.loops[0];
    const LoopCost& inner = cost.loops[1];
    EXPECT_EQ(outer.trips, 6U);
    EXPECT_EQ(inner.trips, 5U);
    EXPECT_EQ(inner.depth, 2U);
    EXPECT_EQ(inner.counts[Kind::Buffer], 1U);
    EXPECT_EQ(cost.totals.unrolledInstructions,
              cost.totals.counts.total() + 5 * outer.counts.total() + 6 * 4 * inner.counts.total());
    EXPECT_EQ(cost.totals.divergentBranches, 0U);
}

TEST(Cost, ALoopWithoutAConstantBoundLeavesTheUnrolledCountUnknown) {
    const ShaderCost cost = Analyzed("cost/open.cs.dxil").cost;
    ASSERT_EQ(cost.loops.size(), 2U);
    EXPECT_EQ(tripsText(cost.loops[0]), "unknown");
    EXPECT_EQ(tripsText(cost.loops[1]), "unknown, varies by lane");
    EXPECT_EQ(cost.totals.unrolledInstructions, std::nullopt);
    EXPECT_EQ(cost.totals.divergentBranches, 2U);
}

TEST(Cost, ArraysAreToldApartByWhereTheyLive) {
    const ShaderCost cost = Analyzed("cost/arrays.cs.dxil").cost;
    EXPECT_EQ(cost.totals.groupsharedBytes, 256U);
    EXPECT_EQ(cost.totals.localArrayBytes, 32U);
    EXPECT_EQ(cost.totals.tableBytes, 20U);
    for (const Array& array : cost.arrays)
        EXPECT_TRUE(array.isIndexedDynamically) << array.type;
}

TEST(Cost, LocalArraysHaveTheNamesOfTheirDebugInformation) {
    std::vector<std::string> names;
    const Analyzed split("cost/split_arrays.cs.dxil");
    for (const Array& array : split.cost.arrays)
        names.push_back(array.name);
    EXPECT_THAT(names, testing::ElementsAre("taps.0", "taps.1", "weights"));
}

TEST(Cost, ADoubleIsTwoLiveValuesAndAConstantIsNotPerLane) {
    const Analyzed held("cost/held.cs.dxil");
    const FunctionCost& function = held.cost.functions.front();
    const auto barrier =
        llvm::find_if(function.instructions, [](const auto& one) { return one.weight.kind == Kind::Wave; });
    ASSERT_NE(barrier, function.instructions.end());
    EXPECT_EQ(barrier->live, (LiveCount{.all = 6, .perLane = 5}));  // id, a, b, c twice; and d
}

TEST(Cost, ALibraryHasFiguresForEachExportAndNamesWhatItLacks) {
    const ShaderCost cost = Analyzed("spirv/linked.lib.dxil").cost;
    EXPECT_EQ(cost.entries.front().name, "RayGen");
    EXPECT_THAT(cost.absentFunctions, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(cost.totals.unrolledInstructions, std::nullopt);
}

TEST(Cost, ThePartsAddUpToTheWholeInEveryShader) {
    for (const std::string& name : test::dataFiles("examples")) {
        const Analyzed one(name);
        const LineCosts lines = costByLine(one.cost, one.sources);
        Counts sum = lines.unplaced;
        for (const LineCost& line : lines.lines)
            sum.add(line.own);
        EXPECT_EQ(sum, one.cost.totals.counts) << name;
        const FunctionCost& busiest = *one.cost.busiestFunction();
        uint32_t live = 0;
        for (const LiveGroup& group : liveGroupsAt(one.shader->module, busiest, busiest.peak, one.sources))
            live += group.count.all;
        EXPECT_EQ(live, one.cost.totals.peakLive.all) << name;
    }
}

/// By the definition: whether some path from just after `from` meets a use before it meets the value's definition.
bool isNeededAfter(const ir::Module& module, ir::ValueId value, ir::ValueId from) {
    std::set<ir::BlockId> entered;
    for (std::vector<ir::ValueId> passed = {from}; !passed.empty();) {
        const ir::ValueId last = passed.back();
        passed.pop_back();
        const ir::Value& instruction = module[last];
        std::vector<ir::ValueId> following;
        if (!ir::isTerminator(instruction.op))
            following.push_back(module.next(last));
        for (const ir::BlockId target :
             following.empty() ? llvm::ArrayRef(instruction.targets) : llvm::ArrayRef<ir::BlockId>()) {
            for (const ir::ValueId phi : module.instructions(target))
                for (size_t input = 0; module[phi].is(ir::Op::Phi) && input < module[phi].operands.size(); ++input)
                    if (module[phi].operands[input] == value && module[phi].targets[input] == instruction.block)
                        return true;
            if (entered.insert(target).second)
                following.push_back(module[target].first);
        }
        for (const ir::ValueId next : following) {
            if (!module[next].is(ir::Op::Phi) && llvm::is_contained(module[next].operands, value))
                return true;
            if (next != value)
                passed.push_back(next);
        }
    }
    return false;
}

TEST(Liveness, AgreesWithASearchOfEveryPath) {
    for (const std::string& name : test::dataFiles("cost")) {
        const dxil::ShaderPtr shader = test::loadShader(name);
        const ir::Module& module = shader->module;
        const std::vector<ir::ValueId> code = module.instructions(shader->entry().function);
        ir::Liveness liveness(module, shader->entry().function);
        for (const ir::ValueId value : code) {
            std::vector<bool> found(code.size());
            for (const ir::LiveSpan& span : liveness.spansOf(value, ir::usesOf(module, value, std::nullopt)))
                std::fill(found.begin() + span.begin, found.begin() + span.end, true);
            for (size_t position = 0; position < code.size(); ++position)
                ASSERT_EQ(found[position], isNeededAfter(module, value, code[position])) << name << ' ' << position;
        }
    }
}

}  // namespace
}  // namespace dxlens::cost
