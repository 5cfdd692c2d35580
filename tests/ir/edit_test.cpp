#include "core/ir/cfg.h"
#include "core/ir/data_layout.h"
#include "core/ir/edit/clone.h"
#include "core/ir/edit/simplify.h"
#include "core/ir/parser.h"
#include "core/ir/printer.h"
#include "core/ir/verifier.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ir {
namespace {

/// A module whose function @f has this body, with an i32 %a, a float %x, and a first instruction %seed to replace.
class Edited {
public:
    explicit Edited(std::string_view body, std::string_view others = {})
        : module(test::valueOf(parseAssembly(text("{}\ndeclare i32 @seed() readnone\ndeclare void @use(i32)\n"
                                                  "declare void @useFloat(float)\n"
                                                  "define void @f(i32 %a, float %x) {{\nentry:\n"
                                                  "%seed = call i32 @seed()\n{}\n}}",
                                                  others, body)))),
          function(module.findFunction("f")) {}

    std::string withSeed(uint32_t value) {
        const ValueId seed = module.instructions(function).front();
        propagateConstants(module, function, Replacement{seed, module.constantU32(value)});
        cleanUp(module, function);
        return code();
    }

    /// Verifies, and gives the instructions joined by semicolons.
    std::string code() const {
        EXPECT_EQ(test::errorOf(verify(module)), "");
        const Printer printer(module);
        std::vector<std::string> lines;
        for (const ValueId id : module.instructions(function))
            lines.push_back(printer.instruction(id));
        return llvm::join(lines, "; ");
    }

    Module module;
    FunctionId function;
};

std::string folded(std::string_view instruction, uint32_t seed) {
    return Edited(text("%r = {}\ncall void @use(i32 %r)\nret void", instruction)).withSeed(seed);
}

TEST(Fold, ComputesIntegersWithWrapAround) {
    EXPECT_EQ(folded("sub i32 %seed, 3", 1), "call void @use(i32 -2); ret void");
    EXPECT_EQ(folded("lshr i32 -8, %seed", 1), "call void @use(i32 2147483644); ret void");
    EXPECT_EQ(folded("ashr i32 -8, %seed", 1), "call void @use(i32 -4); ret void");
    EXPECT_EQ(folded("srem i32 -7, %seed", 3), "call void @use(i32 -1); ret void");
}

TEST(Fold, UsesIdentitiesOnlyOnTheSideWhereTheyHold) {
    EXPECT_EQ(folded("mul i32 %seed, %a", 1), "call void @use(i32 %a); ret void");
    EXPECT_EQ(folded("and i32 %a, %seed", 0), "call void @use(i32 0); ret void");
    EXPECT_EQ(folded("sub i32 %seed, %a", 0), "%r = sub i32 0, %a; call void @use(i32 %r); ret void");
    EXPECT_EQ(folded("udiv i32 %seed, %a", 1), "%r = udiv i32 1, %a; call void @use(i32 %r); ret void");
}

TEST(Fold, LeavesUndefinedResultsAlone) {
    EXPECT_THAT(folded("udiv i32 7, %seed", 0), testing::StartsWith("%r = udiv i32 7, 0"));
    EXPECT_THAT(folded("shl i32 7, %seed", 32), testing::StartsWith("%r = shl i32 7, 32"));
}

TEST(Fold, KeepsAProductWithZeroBecauseOfInfinities) {
    constexpr std::string_view kBody = "%v = uitofp i32 %seed to float\n%p = fmul fast float %v, %x\n"
                                       "call void @useFloat(float %p)\nret void";
    EXPECT_EQ(Edited(kBody).withSeed(1), "call void @useFloat(float %x); ret void");
    EXPECT_THAT(Edited(kBody).withSeed(0), testing::StartsWith("%p = fmul fast float 0.000000e+00, %x"));
}

TEST(Fold, ReadsConstantTablesButNotVariables) {
    constexpr std::string_view kBody = "%p = getelementptr [2 x i32], [2 x i32]* @t, i32 0, i32 %seed\n"
                                       "%v = load i32, i32* %p\ncall void @use(i32 %v)\nret void";
    EXPECT_EQ(Edited(kBody, "@t = internal constant [2 x i32] [i32 5, i32 9]").withSeed(1),
              "call void @use(i32 9); ret void");
    EXPECT_THAT(Edited(kBody, "@t = internal global [2 x i32] [i32 5, i32 9]").withSeed(1), testing::HasSubstr("load"));
}

TEST(Simplify, DecidesASwitchAndJoinsWhatIsLeft) {
    constexpr std::string_view kBody = R"(switch i32 %seed, label %join [ i32 1, label %one  i32 2, label %join ]
        one:
          call void @use(i32 100)
          br label %join
        join:
          %v = phi i32 [ 7, %entry ], [ 7, %entry ], [ %a, %one ]
          call void @use(i32 %v)
          ret void)";
    EXPECT_EQ(Edited(kBody).withSeed(1), "call void @use(i32 100); call void @use(i32 %a); ret void");
    EXPECT_EQ(Edited(kBody).withSeed(2), "call void @use(i32 7); ret void");
}

TEST(Simplify, RemovesPhiCyclesWriteOnlyArraysAndEmptyBranches) {
    Edited edited(R"(%array = alloca [4 x i32]
          %c = icmp eq i32 %a, 0
          br i1 %c, label %then, label %loop
        then:
          %p = getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 %a
          store i32 1, i32* %p
          br label %loop
        loop:
          %n = phi i32 [ 0, %entry ], [ 1, %then ], [ %m, %loop ]
          %m = add i32 %n, 1
          call void @use(i32 %a)
          %again = icmp eq i32 %a, 5
          br i1 %again, label %loop, label %end
        end:
          ret void)");
    EXPECT_EQ(edited.withSeed(0), "br label %loop; call void @use(i32 %a); %again = icmp eq i32 %a, 5; "
                                  "br i1 %again, label %loop, label %end; ret void");
}

TEST(Simplify, RemovesOnlyUnusedInternalSymbols) {
    Edited edited("ret void", "@kept = external global i32\n@gone = internal global i32 0\n"
                              "define internal void @helper() {\nstore i32 1, i32* @gone\nret void\n}");
    removeUnusedSymbols(edited.module);
    EXPECT_TRUE(edited.module.findGlobal("kept") && edited.module.findFunction("seed"));
    EXPECT_FALSE(edited.module.findGlobal("gone") || edited.module.findFunction("helper") ||
                 edited.module.findFunction("use"));
}

TEST(Clone, LeavesTheOriginalAlone) {
    Edited edited("call void @use(i32 %seed)\nret void");
    const std::string before = edited.code();
    const FunctionId original = std::exchange(edited.function, cloneFunction(edited.module, edited.function, "g"));
    EXPECT_EQ(edited.withSeed(4), "call void @use(i32 4); ret void");
    edited.function = original;
    EXPECT_EQ(edited.code(), before);
}

TEST(Dominators, LeaveAnEndlessLoopOutOfThePostTree) {
    const Edited edited(
        "%c = icmp eq i32 %a, 0\nbr i1 %c, label %spin, label %end\nspin:\nbr label %spin\nend:\nret void");
    const Cfg cfg(edited.module, edited.function);
    const auto [entry, spin, end] = std::tuple(cfg.blocks()[0], cfg.blocks()[1], cfg.blocks()[2]);
    const DominatorTree forward(cfg);
    EXPECT_TRUE(forward.dominates(entry, spin));
    EXPECT_FALSE(forward.dominates(spin, end));
    const DominatorTree post(cfg, DominatorTree::Direction::Post);
    EXPECT_EQ(post.parent(entry), end);
    EXPECT_FALSE(post.contains(spin));
}

TEST(DataLayout, FollowsTheModulesAlignmentsAndTreatsVectorsAsArrays) {
    const auto sizeUnder = [](std::string_view layout) {
        const Edited edited("ret void", text("target datalayout = \"{}\"\n%s = type {{ half, <3 x half>, double }}\n"
                                             "@g = external global %s",
                                             layout));
        const TypeId type = edited.module.types.findStruct("s");
        const DataLayout sizes(edited.module);
        return std::pair(sizes.offsetOf(type, 2), sizes.sizeOf(type));
    };
    EXPECT_THAT(sizeUnder("e-f16:32-f64:64"), testing::Pair(16, 24));
    EXPECT_THAT(sizeUnder("e-f16:16-f64:64"), testing::Pair(8, 16));
}

}  // namespace
}  // namespace dxlens::ir
