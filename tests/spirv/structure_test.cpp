#include "core/spirv/structure.h"

#include "core/ir/builder.h"
#include "core/ir/cfg.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <random>

namespace dxlens::spirv {
namespace {

using ir::BlockId;
using Successors = std::vector<std::vector<uint32_t>>;

/// A function whose block i is BlockId i.
struct Graph {
    explicit Graph(const Successors& successors) {
        const ir::TypeId word = module.types.integer(32);
        function = module.addFunction("main", module.types.function(module.types.voidType(), {word}));
        for (size_t block = 0; block < successors.size(); ++block)
            module.addBlock(function);
        for (uint32_t block = 0; block < successors.size(); ++block) {
            ir::Builder builder(module, BlockId{block});
            if (successors[block].empty()) {
                builder.ret();
                continue;
            }
            ir::Value branch = {.op = ir::Op::Switch, .type = module.types.voidType()};
            for (const uint32_t target : successors[block]) {
                branch.operands.push_back(branch.targets.empty() ? module[function].arguments[0]
                                                                 : builder.u32(branch.targets.size()));
                branch.targets.push_back({target});
            }
            builder.add(branch);
        }
    }

    Expected<Structure> structure() const { return structureFunction(module, function); }

    ir::Module module;
    ir::FunctionId function;
};

/// Random forward edges, and then random edges back to dominators, which is every reducible graph.
Successors randomGraph(std::mt19937& random, uint32_t size) {
    Successors successors(size);
    for (uint32_t block = 0; block + 1 < size; ++block) {
        const uint32_t reach = std::min(size - block - 1, random() % 4 == 0 ? size : 3);
        for (uint32_t edges = block > 4 && random() % 16 == 0 ? 0 : 1 + random() % 3; edges > 0; --edges)
            successors[block].push_back(block + 1 + random() % reach);
    }
    const Graph acyclic(successors);
    const ir::Cfg cfg(acyclic.module, acyclic.function);
    const ir::DominatorTree dominators(cfg);
    for (uint32_t block = 1; block < size; ++block) {
        if (random() % 4 != 0)
            continue;
        BlockId header = {block};
        while (dominators.parent(header) && dominators.parent(header).index != 0 && random() % 3 != 0)
            header = dominators.parent(header);
        successors[block].push_back(header.index);
    }
    return successors;
}

/// Runs structured code as the translator would write it, taking random branches, and checks that each block it
/// enters is the one that the last branch chose.
class Walker {
public:
    /// Blocks before `firstChoice` always take their first branch.
    explicit Walker(uint32_t seed, uint32_t firstChoice = 0) : random_(seed), firstChoice_(firstChoice) {}

    void walk(const Structure& structure) {
        run(structure.body);
        EXPECT_TRUE(blocksLeft_ == 0 || !expected_) << "the function ended on the way to block " << expected_.index;
    }

private:
    /// False on a break, or when the walk has gone on long enough.
    bool run(const Sequence& steps) {
        return std::ranges::all_of(steps, [&](const Step* step) { return blocksLeft_ > 0 && run(*step); });
    }

    bool run(const Step& step) {
        switch (step.kind) {
        case Step::Kind::Code:
            EXPECT_EQ(step.block.index, expected_.index);
            --blocksLeft_;
            return true;
        case Step::Kind::Jump:
            expected_ = step.target;
            if (step.recordsTarget)
                recorded_ = step.target;
            return !step.breaksLoop;
        case Step::Kind::Branch:
            return run(step.arms[step.block.index < firstChoice_ ? 0 : random_() % step.arms.size()]);
        case Step::Kind::Guard: return recorded_ != step.block || run(step.arms[0]);
        default:
            while (run(step.arms[0]) && (!step.testsTarget || recorded_ == step.block)) {
            }
            return true;
        }
    }

    std::mt19937 random_;
    uint32_t firstChoice_;
    BlockId expected_ = {0};
    BlockId recorded_;
    uint32_t blocksLeft_ = 200;
};

size_t countSteps(const Structure& structure, Step::Kind kind) {
    return std::ranges::count(structure.steps, kind, &Step::kind);
}

size_t depthOf(const Sequence& steps) {
    size_t depth = 0;
    for (const Step* step : steps)
        for (const Sequence& arm : step->arms)
            depth = std::max(depth, 1 + depthOf(arm));
    return depth;
}

TEST(Structure, PlainBranchesAndLoopsNeedNoTargetVariable) {
    const Structure structure = test::valueOf(Graph({{1}, {2, 6}, {3, 4}, {5}, {5}, {1}, {}}).structure());
    EXPECT_EQ(countSteps(structure, Step::Kind::Loop), 1);
    EXPECT_EQ(countSteps(structure, Step::Kind::Guard), 0);
    EXPECT_EQ(std::ranges::count(structure.steps, true, &Step::recordsTarget), 0);
}

TEST(Structure, ValuesLeaveALoopThroughVariables) {
    const Structure structure = test::valueOf(Graph({{1}, {2, 3}, {1}, {}}).structure());
    EXPECT_TRUE(structure.reaches({0}, {3}));
    EXPECT_TRUE(structure.reaches({1}, {2}));
    EXPECT_FALSE(structure.reaches({1}, {3}));
}

TEST(Structure, AFallThroughIsGuardedRatherThanCopied) {
    const Structure structure = test::valueOf(Graph({{1, 2, 3}, {2}, {3}, {}}).structure());
    EXPECT_EQ(countSteps(structure, Step::Kind::Code), 4);
    EXPECT_EQ(countSteps(structure, Step::Kind::Guard), 1);
}

TEST(Structure, RandomReducibleGraphsKeepTheirPaths) {
    std::mt19937 random(7);
    for (uint32_t round = 0; round < 400 && !HasFailure(); ++round) {
        SCOPED_TRACE(round);
        const Graph graph(randomGraph(random, 2 + round % 40));
        const Structure structure = test::valueOf(graph.structure());
        EXPECT_EQ(countSteps(structure, Step::Kind::Code),
                  ir::Cfg(graph.module, graph.function).reversePostOrder().size());
        for (uint32_t seed = 0; seed < 20; ++seed)
            Walker(seed).walk(structure);
    }
}

TEST(Structure, ThousandsOfEarlyExitsStayShallow) {
    constexpr uint32_t kExits = 3000;
    Successors successors;
    for (uint32_t block = 0; block < kExits; ++block)
        successors.push_back({block + 1, kExits + 1});
    successors.push_back({kExits + 1});
    successors.emplace_back();
    const Structure structure = test::valueOf(Graph(successors).structure());
    EXPECT_LT(depthOf(structure.body), 64);
    EXPECT_LT(structure.steps.size(), 6 * kExits);
}

TEST(Structure, BlocksBelowTheNestingLimitKeepTheirPaths) {
    // A chain of 60 early exits, with a random graph below it.
    constexpr uint32_t kChain = 60;
    std::mt19937 random(11);
    for (uint32_t round = 0; round < 40 && !HasFailure(); ++round) {
        Successors successors;
        for (uint32_t block = 0; block < kChain; ++block)
            successors.push_back({block + 1, kChain + 30});
        for (std::vector<uint32_t> targets : randomGraph(random, 30)) {
            for (uint32_t& target : targets)
                target += kChain;
            successors.push_back(targets);
        }
        successors.emplace_back();
        const Structure structure = test::valueOf(Graph(successors).structure());
        for (uint32_t seed = 0; seed < 20; ++seed)
            Walker(seed, kChain).walk(structure);
    }
}

TEST(Structure, RefusesLoopsThatNestTooDeep) {
    // The headers, and then the latches from the inside out.
    const auto nest = [](uint32_t depth) {
        Successors successors;
        for (uint32_t block = 0; block <= depth; ++block)
            successors.push_back({block + 1});
        for (uint32_t header = depth; header > 0; --header)
            successors.push_back({header, 2 * depth + 2 - header});
        successors.emplace_back();
        return Graph(successors).structure();
    };
    EXPECT_EQ(countSteps(test::valueOf(nest(64)), Step::Kind::Loop), 64);
    EXPECT_EQ(test::errorOf(nest(65)), "loops nest more than 64 deep");
}

TEST(Structure, RefusesALoopWithTwoEntries) {
    EXPECT_THAT(test::errorOf(Graph({{1, 2}, {2}, {1, 3}, {}}).structure()), testing::HasSubstr("irreducible"));
}

}  // namespace
}  // namespace dxlens::spirv
