#include "core/run/result.h"
#include "tests/ui/window.h"

#include <algorithm>
#include <bit>
#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<std::string> stagesOf(const std::string& example) {
    return {"urb/" + example + ".vs.dxil", "urb/" + example + ".hs.dxil", "urb/" + example + ".ds.dxil"};
}

bool lights(const Region* hovered, const Region* other) {
    return hovered && other && std::ranges::count(other->litBy, hovered->subject) > 0;
}

TEST(UrbView, ADwordExplainsItselfAndSelectsItsSemantic) {
    test::Window window(stagesOf("example_a"), "urb");
    EXPECT_THAT(window.text(), HasSubstr("The HS entry takes 192 bytes"));
    window.click("HS entry/14");
    EXPECT_EQ(window.selected(), Subject::semantic("NORMAL"));
    EXPECT_THAT(window.inspector(), HasSubstr("NORMAL.z"));
    EXPECT_THAT(window.inspector(), HasSubstr("(3*id + 3, 0x7)"));
}

TEST(UrbView, MessagesAndDwordsLightEachOther) {
    test::Window window(stagesOf("example_a"), "urb");
    const Region* write = window.picture("messages").findRegion("HS/1");
    const Picture& entries = window.picture("urb");
    EXPECT_TRUE(lights(write, entries.findRegion("HS entry/14")));
    EXPECT_TRUE(lights(entries.findRegion("HS entry/14"), write));
    EXPECT_FALSE(lights(write, entries.findRegion("HS entry/15")));

    window.click("HS/1");
    EXPECT_THAT(window.inspector(), HasSubstr("HS write (3*id + 2, 0x7F)"));
    window.click("Show the instruction");
    EXPECT_EQ(window.view(), "code");
    EXPECT_EQ(window.scene().shader().stage, dxil::Stage::Hull);
}

TEST(UrbView, TheToolbarChangesTheMessages) {
    test::Window window(stagesOf("example_b"), "urb");
    EXPECT_THAT(window.text(), HasSubstr("nothing is pushed"));
    window.click("Patches/1");
    EXPECT_THAT(window.text(), Not(HasSubstr("nothing is pushed")));
    window.click("Header/4");
    EXPECT_THAT(window.text(), HasSubstr("(5, 4)"));
    window.click("Pad factors");
    EXPECT_THAT(window.text(), HasSubstr("(0, 0xFC)"));
    window.click("Merge");
    EXPECT_THAT(window.text(), HasSubstr("(1, 0x8)"));

    EXPECT_NE(window.picture("urb").findRegion("HS entry/points 6 to 14"), nullptr);
    EXPECT_EQ(window.picture("urb").findRegion("HS entry/64"), nullptr);
    window.click("All points");
    EXPECT_NE(window.picture("urb").findRegion("HS entry/64"), nullptr);
}

TEST(UrbView, ShowsTheValuesOfTheLastRun) {
    test::Window window(stagesOf("example_a"), "urb");
    run::RunResult run;
    for (const float value : {1.5F, 42.25F})
        run.urbEntries.emplace_back(44, std::bit_cast<uint32_t>(value));
    window.request(PublishRun{std::make_shared<const run::RunResult>(run)});
    window.click("Values of patch/+");
    window.click("HS entry/7");
    EXPECT_THAT(window.inspector(), HasSubstr("The GPU wrote: 42.25"));
}

TEST(UrbView, TheReversedOrderMovesTheFactorsWithTheirValues) {
    test::Window window(stagesOf("example_a"), "urb");
    run::RunResult run;
    run.urbEntries.emplace_back(44, 0).at(7) = std::bit_cast<uint32_t>(42.25F);
    window.request(PublishRun{std::make_shared<const run::RunResult>(run)});
    window.click("Factors/Reversed");
    window.click("HS entry/0");
    EXPECT_THAT(window.inspector(), HasSubstr("outer[0]"));
    EXPECT_THAT(window.inspector(), HasSubstr("The GPU wrote: 42.25"));
}

TEST(UrbView, KeepsItsPictureUnderTheUrbPatch) {
    test::Window window(stagesOf("example_a"), "urb");
    window.request(ApplyPatch{"urb"});
    window.showView("urb");
    ASSERT_EQ(window.scene().patches.size(), 1U);
    EXPECT_THAT(window.text(), HasSubstr("The HS entry takes 192 bytes"));
}

TEST(UrbView, DrawsAStageAloneAndIntelsOwnForm) {
    for (const std::string name : {"urb/example_b.hs.dxil", "urb/example_b.hs.ll", "urb/example_b.ds.dxil"})
        EXPECT_THAT(test::Window({name}, "urb").text(), HasSubstr("The HS entry takes 448 bytes")) << name;
    EXPECT_THAT(test::Window({"urb/layers.gs.dxil"}, "urb").text(), HasSubstr("GS reads"));
}

TEST(UrbView, SpellsOutTheNamesOfSingleDwordsInASmallWindow) {
    const test::Window terrain(
        {"examples/terrain_quads.vs.dxil", "examples/terrain_quads.hs.dxil", "examples/terrain_quads.ds.dxil"}, "urb",
        {1280, 720});
    EXPECT_THAT(terrain.text(), HasSubstr("\nCull\nDistance\n"));
    for (const Shape& shape : terrain.picture("urb").shapes())
        if (const auto* label = std::get_if<Label>(&shape))
            EXPECT_THAT(label->text, Not(testing::EndsWith("…")));
}

TEST(UrbView, NamesWhatDoesNotFit) {
    const std::string stem = "check/tess_patch_size_differs";
    const test::Window window({stem + ".hs.dxil", stem + ".ds.dxil"}, "urb");
    EXPECT_THAT(window.text(), HasSubstr("the HS writes 16 control points"));
}

}  // namespace
}  // namespace dxlens::ui
