#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kWasteful = "examples/wasteful_signature.vs.dxil";

TEST(SignaturesView, ComparesBothPackersAndExplainsEachPlace) {
    Window window({kWasteful}, "signatures");
    EXPECT_THAT(window.text(), HasSubstr("16 of 32 rows; optimized packing would save 3"));
    EXPECT_THAT(window.text(), HasSubstr("3 rows saved"));

    window.click("output/OPACITY");
    EXPECT_EQ(window.selected(), ui::Subject::semantic("OPACITY"));
    EXPECT_THAT(window.inspector(), HasSubstr("Not in register 1: no column is free."));
    window.click("output/optimized/OPACITY");
    EXPECT_THAT(window.inspector(), HasSubstr("Location: register 5.w"));
    window.click("output/optimized/rows");
    EXPECT_THAT(window.inspector(), HasSubstr("-pack-optimized"));
}

TEST(SignaturesView, LeadsFromAnElementToItsCode) {
    Window window({kWasteful}, "signatures");
    window.click("output/SV_Position");
    window.click("output 0/Outputs: show where it is written");
    EXPECT_EQ(window.view(), "code");
}

TEST(SignaturesView, GivesEachStreamAGrid) {
    Window window({"examples/cubemap_streams.gs.dxil"}, "signatures");
    EXPECT_THAT(window.text(), HasSubstr("Outputs, stream 1"));
    window.click("output2/REASON");
    EXPECT_THAT(window.inspector(), HasSubstr("Stream: 2"));
    window.click("input/SV_PrimitiveID");
    EXPECT_THAT(window.inspector(), HasSubstr("so it is not packed"));
}

TEST(SignaturesView, StepsThroughAPackerAndShowsEachRefusal) {
    Window window({"signature/evaluated.ps.dxil"}, "signatures");
    window.click("Mode/Packer steps");
    EXPECT_THAT(window.text(), HasSubstr("Step 1 of 4: TEXCOORD goes to register 0.xy."));
    EXPECT_FALSE(window.has("grid/CORNER"));

    window.click("Next");
    EXPECT_TRUE(window.has("grid/CORNER"));
    window.click("refused/0");
    EXPECT_THAT(window.inspector(), HasSubstr("Meta.InterpModeInOneRow"));

    window.click("queue/MATERIAL");
    window.click("refused/1.x");
    EXPECT_THAT(window.inspector(), HasSubstr("CORNER is in the way"));
    window.click("Back");
    EXPECT_THAT(window.text(), HasSubstr("Step 3 of 4: WEIGHT0-1"));

    window.click("Packer/Optimized");
    EXPECT_THAT(window.text(), HasSubstr("Step 1 of 4: CORNER"));
}

TEST(SignaturesView, EditsADraftAndCopiesItAsHlsl) {
    Window window({"signature/evaluated.ps.dxil"}, "signatures");
    window.click("Mode/What if");
    window.click("input/CORNER");
    window.click("Interpolation");
    window.click("Interpolation/centroid");
    EXPECT_THAT(window.text(), HasSubstr("With these edits: 5 rows, against 4 as compiled."));
    window.click("Earlier");
    window.click("draft/struct/MATERIAL");
    window.click("Type");
    window.click("Type/int");
    window.click("Columns/xy");
    window.click("Rows/+");
    window.click("draft/prefix-stable/TEXCOORD");
    window.click("Remove");
    window.click("Copy HLSL");
    EXPECT_EQ(window.clipboard(), "struct PSIn\n{\n"
                                  "    centroid float corner : CORNER;\n"
                                  "    float3 weight[2] : WEIGHT;\n"
                                  "    int2 material[2] : MATERIAL;\n"
                                  "};\n");

    window.fill("Rows", "32");
    EXPECT_THAT(window.text(), HasSubstr("the shader would not compile"));
    window.click("Reset");
    EXPECT_THAT(window.text(), Not(HasSubstr("With these edits")));
}

TEST(SignaturesView, SortsADraftIntoFewerRows) {
    Window window({kWasteful}, "signatures");
    window.click("Mode/What if");
    window.click("Sort to save rows");
    EXPECT_THAT(window.text(), HasSubstr("With these edits: 13 rows, against 16 as compiled."));
    window.click("Signature");
    window.click("Signature/Inputs");
    EXPECT_TRUE(window.has("draft/struct/SV_VertexID"));
}

TEST(SignaturesView, RepacksThePipeline) {
    Window window({kWasteful, "examples/wasteful_signature.ps.dxil"}, "signatures");
    window.click("Repack the pipeline");
    window.showView("signatures");
    EXPECT_THAT(window.text(), HasSubstr("13 of 32 rows"));
}

TEST(SignaturesView, ShowsLlvmsFormOrTheRuleThatItBreaks) {
    Window window({"forms/semantic_signatures.ll"}, "signatures");
    EXPECT_THAT(window.text(), HasSubstr("reads y, never x, indexed dynamically"));

    const ScratchFolder folder;
    window.open({folder.write("broken.ll", "define void @main() \"hlsl.shader\"=\"vertex\" { ret void }\n"
                                           "!dx.semantic.signatures = !{!0}\n!0 = !{ptr @main}\n")});
    window.showView("signatures");
    EXPECT_THAT(window.text(), HasSubstr("(rule 1)"));
}

TEST(SignaturesView, FitsTheWidthOfASmallWindow) {
    for (const char* name : {"features/packing_rules.vs.dxil", "examples/terrain_quads.hs.dxil"}) {
        const Window window({name}, "signatures", {1280, 720});
        for (const ui::Region& region : window.picture("signatures").regions())
            EXPECT_GT(region.rect.width, 24) << region.name;
    }
}

}  // namespace
}  // namespace dxlens::test
