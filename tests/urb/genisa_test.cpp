#include "core/ir/parser.h"
#include "core/support/files.h"
#include "core/urb/genisa.h"
#include "tests/urb/support.h"

namespace dxlens::urb {
namespace {

using test::rulesOf;
using test::spelled;
using test::writesOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum Domain : uint8_t { kQuad, kTriangle, kIsoline };

/// A hull shader in Intel's IR. In `body`, `@.` stands for the intrinsics' prefix, and %i is unknown.
struct Source {
    std::string body;
    std::optional<uint32_t> domain = kQuad;
    uint32_t inputPoints = 4;
    uint32_t patchAttributes = 8;
    std::string more;

    Expected<dxil::Shader> load() const {
        std::string all = text("@HSOutputControlPointCount = global i32 4\n"
                               "@TessInputControlPointCount = global i32 {}\n"
                               "@MaxNumOfInputSignatureEntries = global i32 5\n"
                               "@MaxNumOfOutputSignatureEntries = global i32 5\n"
                               "@MaxNumOfPatchConstantSignatureEntries = global i32 {}\n"
                               "define void @main(i32 %i) {{\n{}\n ret void\n}}\n{}\n",
                               inputPoints, patchAttributes, body, more);
        all += R"(
            declare <4 x float> @.DCL.HSinputVec(i32, i32)
            declare <4 x float> @.DCL.HSPatchConstInputVec(i32)
            declare <4 x float> @.DCL.HSOutputCntrlPtInputVec(i32, i32)
            declare <8 x float> @.HSURBPatchHeaderRead()
            declare void @.OuterScalarTessFactors(i32, float)
            declare void @.InnerScalarTessFactors(i32, float)
            declare void @.PatchConstantOutput(float, float, float, float, i32, i32)
            declare void @.threadgroupbarrier()
        )";
        if (domain)
            all += text("!TessellationShaderDomain = !{{!0}}\n!0 = !{{i32 {}}}\n", *domain);
        for (size_t at = all.find("@."); at != std::string::npos; at = all.find("@.", at))
            all.insert(at + 1, "llvm.genx.GenISA");
        return shaderFromGenIsa("hull.ll", test::valueOf(ir::parseAssembly(all)));
    }
};

struct Lowered {
    explicit Lowered(dxil::Shader loaded)
        : shaders{std::make_shared<const dxil::Shader>(std::move(loaded))}, chain(analyzeChain(shaders)),
          messages(chain.stages.front().messages), merged(chain.stages.front().merged) {}
    explicit Lowered(const Source& source) : Lowered(test::valueOf(source.load())) {}

    std::vector<dxil::ShaderPtr> shaders;
    Chain chain;
    std::vector<Message> messages;
    std::vector<Message> merged;
};

std::string outer(std::string_view index) {
    return text("call void @.OuterScalarTessFactors(i32 {}, float 1.0)\n", index);
}
std::string inner(std::string_view index) {
    return text("call void @.InnerScalarTessFactors(i32 {}, float 1.0)\n", index);
}
std::string patchConstant(uint32_t attribute, std::string_view mask) {
    return text("call void @.PatchConstantOutput(float 1.0, float 1.0, float 1.0, float 1.0, i32 {}, i32 {})\n",
                attribute, mask);
}
std::string readInput(std::string_view vertex, uint32_t attribute, std::string_view component = "1") {
    return text("%v = call <4 x float> @.DCL.HSinputVec(i32 {}, i32 {})\n%y = extractelement <4 x float> %v, i32 {}\n",
                vertex, attribute, component);
}

TEST(GenIsa, GivesTheSameEntryAndMessagesAsDxil) {
    const std::string source = test::valueOf(readTextFile(test::dataPath("urb/example_b.hs.ll")));
    ir::Module module = test::valueOf(ir::parseAssembly(source));
    ASSERT_TRUE(isGenIsa(module));
    const Lowered intel(test::valueOf(shaderFromGenIsa("example_b.hs.ll", std::move(module))));
    const Lowered dxil(*test::loadShader("urb/example_b.hs.dxil"));
    EXPECT_FALSE(isGenIsa(dxil.shaders[0]->module));
    EXPECT_FALSE(intel.chain.isModel());

    EXPECT_EQ(writesOf(intel.messages), writesOf(dxil.messages));
    EXPECT_EQ(writesOf(intel.merged), writesOf(dxil.merged));
    EXPECT_EQ(spelled(intel.merged, MessageKind::Pulled), spelled(dxil.merged, MessageKind::Pulled));
    const auto rolesOf = [](const Chain& chain) {
        std::vector<CellRole> roles;
        for (const Entry& entry : chain.entries)
            for (const Slot& slot : entry.slots)
                for (const Cell& cell : slot.cells)
                    roles.push_back(cell.role);
        return roles;
    };
    EXPECT_EQ(rolesOf(intel.chain), rolesOf(dxil.chain));
}

TEST(GenIsa, IsolineFactorsInTwoBlocksGetNoPadding) {
    const Lowered lines({outer("0") + "br label %next\nnext:\n" + outer("1") + patchConstant(0, "1"), kIsoline, 4, 1});
    EXPECT_THAT(writesOf(lines.messages), ElementsAre("(1, 0x4)", "(1, 0x8)", "(2, 0x1)"));
    EXPECT_THAT(writesOf(lines.merged), ElementsAre("(1, 0x4)", "(1, 0x18)"));
    EXPECT_THAT(rulesOf(lines.chain.advice), ElementsAre("spread-factors"));
}

TEST(GenIsa, DynamicFactorsComputeTheirMask) {
    const std::string both = outer("%i") + inner("%i");
    EXPECT_THAT(writesOf(Lowered({both, kQuad}).merged), ElementsAre("(1, 8 >> %i)", "(0, 8 >> %i)"));
    const Lowered triangle({both, kTriangle});
    EXPECT_THAT(writesOf(triangle.merged), ElementsAre("(1, 8 >> %i)", "(1, 1 << %i)"));
    EXPECT_EQ(triangle.merged[0].mask, 0xE);
    EXPECT_EQ(triangle.merged[1].mask, 0x1);
    EXPECT_THAT(writesOf(Lowered({outer("%i"), kIsoline}).merged), ElementsAre("(1, 8 >> (%i xor 1))"));
}

TEST(GenIsa, ADynamicFactorNeitherPreventsPaddingNorCutsTheWindow) {
    EXPECT_THAT(writesOf(Lowered({outer("0") + outer("%i") + outer("1"), kIsoline}).merged),
                ElementsAre("(1, 8 >> (%i xor 1))", "(0, 0xFF)"));
}

TEST(GenIsa, AFactorThatTheDomainLacksIsReportedAndNotWritten) {
    for (const Source& source : {Source{outer("3"), kTriangle}, Source{inner("1"), kTriangle},
                                 Source{inner("%i"), kIsoline}, Source{outer("-1"), kQuad}}) {
        const Lowered lowered(source);
        EXPECT_THAT(lowered.messages, IsEmpty()) << source.body;
        EXPECT_THAT(rulesOf(lowered.chain.findings), ElementsAre("urb-factor-index"));
    }
}

TEST(GenIsa, AMissingDomainMeansIsolinesAndIsReported) {
    const Lowered lowered({outer("0"), std::nullopt});
    EXPECT_THAT(writesOf(lowered.messages), ElementsAre("(1, 0x4)"));
    EXPECT_THAT(rulesOf(lowered.chain.findings), ElementsAre("urb-missing-domain"));
}

TEST(GenIsa, ReadBacksDoNotDependOnTheVertexHeader) {
    const Lowered lowered({.body = "%w = call <4 x float> @.DCL.HSPatchConstInputVec(i32 7)\n"
                                   "%p = call <4 x float> @.DCL.HSOutputCntrlPtInputVec(i32 3, i32 4)\n"
                                   "%h = call <8 x float> @.HSURBPatchHeaderRead()\n"
                                   "%u = extractelement <8 x float> %h, i32 7\n",
                           .more = "@ShaderHasClipCullInput = global i32 1"});
    EXPECT_EQ(lowered.chain.layout.vertex.headerSlots, 4U);
    EXPECT_THAT(spelled(lowered.merged, MessageKind::ReadBack), ElementsAre("(9)", "(29)", "(0)"));
    EXPECT_TRUE(lowered.merged.back().touches(7));
}

TEST(GenIsa, BarriersAndReadBacksCutTheWindow) {
    const auto around = [](const std::string& middle) {
        return writesOf(Lowered(Source{patchConstant(1, "3") + middle + patchConstant(2, "15")}).merged);
    };
    EXPECT_THAT(around(""), ElementsAre("(3, 0xF3)"));
    EXPECT_THAT(around(patchConstant(1, "%i")), ElementsAre("(3, %i)", "(3, 0xF3)"));
    EXPECT_THAT(around("call void @.threadgroupbarrier()\n"), ElementsAre("(3, 0x3)", "(4, 0xF)"));
    EXPECT_THAT(around("%w = call <4 x float> @.DCL.HSPatchConstInputVec(i32 0)\n"),
                ElementsAre("(3, 0x3)", "(4, 0xF)"));
}

TEST(GenIsa, AConstantVertexIsClampedToTheLastOne) {
    // Single-patch mode is the default here, and pushes all 6 attributes.
    const Lowered clamped({readInput("5", 1), kQuad, 3});
    EXPECT_THAT(spelled(clamped.messages, MessageKind::Pushed), ElementsAre("(2, 3) as 52"));
    EXPECT_THAT(rulesOf(clamped.chain.findings), ElementsAre("urb-vertex-clamped"));
    EXPECT_THAT(rulesOf(Lowered(Source{readInput("0", 1), kQuad, 0}).chain.findings),
                ElementsAre("urb-no-input-points"));
}

TEST(GenIsa, ADynamicVertexOrComponentIsPulled) {
    EXPECT_THAT(spelled(Lowered(Source{readInput("%i", 1)}).messages, MessageKind::Pulled), ElementsAre("(%i, 3)"));
    EXPECT_THAT(spelled(Lowered(Source{readInput("0", 1, "%i")}).messages, MessageKind::Pulled), ElementsAre("(0, 3)"));
}

TEST(GenIsa, ModuleMetadataSetsTheVertexHeader) {
    const auto headerWith = [](std::string_view name, std::string_view value) {
        const std::string more = text("!IGCMetadata = !{{!1}}\n!1 = !{{!\"{}\", i1 {}}}", name, value);
        return Lowered(Source{.more = more}).chain.layout.vertex.headerSlots;
    };
    EXPECT_EQ(headerWith("hasVertexHeader", "false"), 0U);
    EXPECT_EQ(headerWith("hasVertexHeader", "true"), 2U);
    EXPECT_EQ(headerWith("has64BVertexHeaderInput", "true"), 4U);
}

TEST(GenIsa, UnusableModulesAreRefusedByName) {
    EXPECT_THAT(test::errorOf(Source{.inputPoints = 33}.load()), HasSubstr("@TessInputControlPointCount is 33"));
    EXPECT_THAT(test::errorOf(Source{.domain = 7}.load()), HasSubstr("!TessellationShaderDomain is 7"));
    EXPECT_THAT(test::errorOf(Source{.body = "call void @.OutputTessControlPoint(i32 0)",
                                     .more = "declare void @.OutputTessControlPoint(i32)"}
                                  .load()),
                HasSubstr("is called with 1 operand; it takes 7"));
    EXPECT_THAT(test::errorOf(shaderFromGenIsa("empty.ll", {})), HasSubstr("@HSOutputControlPointCount"));
}

}  // namespace
}  // namespace dxlens::urb
