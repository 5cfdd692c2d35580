#include "core/run/result.h"
#include "core/scenario/file.h"
#include "tests/ui/window.h"
#include "ui/workspace/workspace.h"

#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using test::Window;
using testing::HasSubstr;

/// The path tracer at a size that takes no time.
std::string smallTracer(const test::ScratchFolder& folder) {
    scenario::Scenario small = test::valueOf(scenario::loadScenario(test::dataPath("examples/path_tracer.run.json")));
    std::get<scenario::Trace>(small.work).size =
        std::get<scenario::Texture>(small.resources["accumulation"]).size = {9, 9, 1};
    EXPECT_EQ(test::errorOf(saveScenario(small, folder.path("small.run.json"))), "");
    return folder.path("small.run.json");
}

double centreOfLastRun(const Window& window, uint32_t channel) {
    const run::Output& image = *window.workspace().active()->lastRun->mainImage();
    return scenario::toDouble(image.values.at(image.image->indexOf(4, 4, 0) + channel));
}

TEST(RunView, ShowsEachViewOfBothRunsAndReadsAPixel) {
    Window window({"run/view_vs_two.run.json"}, "run");
    EXPECT_THAT(window.text(), HasSubstr("Before and after repack, the results agree"));
    EXPECT_THAT(window.text(), HasSubstr("✓ agrees"));
    window.click("image/After repack, view 1");
    EXPECT_THAT(window.inspector(), HasSubstr("view 1\nImage: SV_Target0\nOriginal: "));
    window.click("Show/Difference");
    EXPECT_TRUE(window.has("image/Difference, view 1"));
    EXPECT_FALSE(window.has("image/After repack, view 1"));
    window.click("Save PNG");
    EXPECT_FALSE(window.has("File name")) << "an empty difference has no image";
}

TEST(RunView, SaysThatAnEditLeftTheExpectationsUnchecked) {
    Window window({"run/view_vs_two.run.json"}, "run");
    EXPECT_THAT(window.text(), HasSubstr("as expected"));
    window.fill("Views", "3");
    EXPECT_THAT(window.text(), HasSubstr("so the expected values of SV_Target0 are not checked"));
    EXPECT_THAT(window.text(), testing::Not(testing::AnyOf(HasSubstr("agree"), HasSubstr("as expected"))));
    EXPECT_TRUE(window.scene().scenario->outdatedExpectations.contains("SV_Target0"));
}

TEST(RunView, GeneratesTheViewThatThePatchStackPins) {
    Window window({"proof/eyes.vs.dxil", "proof/eyes.ps.dxil"}, "run");
    window.request(ApplyPatch{"view=3"});
    EXPECT_THAT(window.text(), HasSubstr("Before and after view=3, the results agree"));
}

TEST(RunView, SaysWhyTheScenarioBesideTheShadersIsNotUsed) {
    const test::ScratchFolder folder;
    const std::string shader = folder.write("add.dxil", asText(test::loadShader("proof/add.dxil")->container.bytes));
    folder.write("add.run.json", R"({"version": 1, "shaders": ["add.dxil"], "dispatch": [1], "expected": {}})");
    EXPECT_THAT(Window({shader}, "run").text(), HasSubstr("expected is no key of a scenario"));
}

TEST(RunView, ListsBuffersBesideWhatIsExpected) {
    Window window({"run/cs_counter.run.json"}, "run");
    window.click("outputs/4");
    window.click("values/0");
    EXPECT_THAT(window.inspector(), HasSubstr("Taken[0]"));
    EXPECT_THAT(window.inspector(), HasSubstr("Original: 496\nAfter none: 496\nExpected: 496"));
}

TEST(RunView, ComparesWithThePatchStackAndShowsADifference) {
    Window window({"examples/link_mismatch.vs.dxil", "examples/link_mismatch.ps.dxil"}, "run");
    EXPECT_THAT(window.text(), HasSubstr("a generated scenario"));
    window.request(ApplyPatch{"relink"});
    EXPECT_THAT(window.text(), HasSubstr("After relink the results differ"));
    EXPECT_TRUE(window.has("image/Difference"));
}

TEST(RunView, HandsTheUrbEntriesToTheOtherViews) {
    const Window window({"run/tess_quad_factors.run.json"}, "run");
    ASSERT_NE(window.workspace().active()->urbReadBack, nullptr);
    EXPECT_FALSE(window.workspace().active()->urbReadBack->entries.empty());
}

TEST(RunView, FollowsAPixelToItsRecordWhoseEditChangesTheImage) {
    const test::ScratchFolder folder;
    Window window({smallTracer(folder)}, "run");
    window.click("Compare with");
    window.click("Compare with/no comparison");
    EXPECT_GT(centreOfLastRun(window, 0), centreOfLastRun(window, 1));
    window.click("image/Original");
    EXPECT_THAT(window.text(), HasSubstr("The rays of pixel 4, 4 ran"));
    window.click("visits/1");
    EXPECT_THAT(window.inspector(), HasSubstr("hit record 3"));

    window.fill("inputs/sphereColor", "0, 1, 0, 0.5");
    EXPECT_LT(centreOfLastRun(window, 0), centreOfLastRun(window, 1));
    window.click("Save scenario");
    window.chooseFile(folder.path("edited.run.json"));
    EXPECT_TRUE(test::valueOf(scenario::loadScenario(folder.path("edited.run.json"))).work ==
                window.scene().scenario->work);
}

TEST(RunView, ARecordEditedInTheRecordsViewChangesTheImage) {
    const test::ScratchFolder folder;
    Window window({smallTracer(folder)}, "records");
    window.request(Select{Subject::exported("sphereGroup")});
    window.fill("inputs/sphereColor", "0, 0, 1, 0.5");
    EXPECT_TRUE(window.has("image/accumulation"));
    EXPECT_LT(centreOfLastRun(window, 0), centreOfLastRun(window, 2));
}

TEST(RunView, RefusesAWrongValueAndKeepsTheScenario) {
    Window window({"examples/tiled_blur.cs.dxil"}, "run");
    window.fill("inputs/strength", "strong");
    EXPECT_THAT(window.errors(), testing::ElementsAre("strength: 'strong' is no f32"));
    EXPECT_EQ(window.scene().scenario, nullptr);
}

TEST(RunView, SaysWhyAScenarioDoesNotRun) {
    const test::ScratchFolder folder;
    scenario::Scenario wrong = test::valueOf(scenario::loadScenario(test::dataPath("run/cs_counter.run.json")));
    wrong.bindings.clear();
    ASSERT_EQ(test::errorOf(saveScenario(wrong, folder.path("wrong.run.json"))), "");
    const Window window({folder.path("wrong.run.json")}, "run");
    EXPECT_THAT(window.text(), HasSubstr("nothing is bound to"));
    EXPECT_TRUE(window.has("Run again"));
}

}  // namespace
}  // namespace dxlens::ui
