#include "core/project/manifest.h"
#include "core/support/files.h"
#include "tests/ui/window.h"

#include "core/support/output_files.h"
#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string inExampleProject(std::string_view name) {
    return dataPath(text("../../assets/project/{}", name));
}

TEST(ProjectWindow, OffersTheStagesThatFitAndSavesAManifest) {
    const ScratchFolder folder;
    Window window({inExampleProject("shaders/scene/unlit.ps.dxil")}, "pipeline");
    EXPECT_FALSE(window.has("Feed with"));
    window.open({inExampleProject("shaders/scene")});
    window.open({inExampleProject("shaders/scene/unlit.ps.dxil")});
    const size_t count = window.workspace().pipelines().size();
    EXPECT_THAT(window.text(), HasSubstr("3 stages fit before it"));
    window.click("Feed with");
    window.click("Feed with/mesh.vs.dxil");
    EXPECT_EQ(window.scene().originals.size(), 2U);
    EXPECT_EQ(window.workspace().pipelines().size(), count);

    window.request(ui::Activate{1});
    window.click("Feed with");
    window.click("Feed with/meshlet.ms.dxil");
    EXPECT_EQ(window.scene().name, "meshlet + unlit");
    EXPECT_EQ(window.workspace().pipelines().size(), count + 1);

    window.command("save as manifest");
    window.chooseFile(folder.path("all.json"));
    std::vector<std::string> users;
    for (const project::Description& pipeline : valueOf(project::readManifest(folder.path("all.json"))))
        if (llvm::any_of(pipeline.files, [](const std::string& file) { return file.ends_with("unlit.ps.dxil"); }))
            users.push_back(text("{} of {}", pipeline.name, pipeline.files.size()));
    EXPECT_THAT(users, ElementsAre("unlit of 2", "meshlet + unlit of 2"));
}

TEST(ProjectWindow, AddingToAPipelineLosesNoShader) {
    Window window({inExampleProject("shaders/scene/sky.vs.dxil"), inExampleProject("shaders/scene/sky.ps.dxil")});
    window.open({inExampleProject("shaders/post/copy.ps.dxil")});
    window.rightClick("files/sky");
    window.click("Add to the active pipeline");
    EXPECT_EQ(fileName(window.scene().originals.at(1)->path), "copy.ps.dxil");
    EXPECT_EQ(window.scene().originals.size(), 2U);
    EXPECT_EQ(window.workspace().pipelines().at(0).members.size(), 2U);
}

TEST(ProjectWindow, ListsEachPermutationOfAFolderOfHlsl) {
    const Window window({inExampleProject("src")});
    const std::vector<ui::Pipeline>& pipelines = window.workspace().pipelines();
    EXPECT_EQ(pipelines.size(), 31U);
    const auto lit = llvm::find_if(
        pipelines, [](const ui::Pipeline& pipeline) { return pipeline.recipe.name == "lit.FOG=1.CUTOUT=0.ps"; });
    ASSERT_NE(lit, pipelines.end());
    EXPECT_THAT(lit->recipe.targets.at(0).flags,
                AllOf(HasSubstr("-DFOG=1 -DCUTOUT=0"), HasSubstr(pathIn("src", "common"))));
}

TEST(ProjectWindow, DrawsAndCopiesTheOtherLayouts) {
    Window window({"features/dxr_payload_qualifiers.lib.dxil"}, "overview");
    window.click("buffer/Payload/layers");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Offset: 6"), HasSubstr("write(caller, anyhit)")));
    window.click("Copy as C struct");
    EXPECT_THAT(window.clipboard(), HasSubstr("offsetof(Payload, key) == 16"));
    window.open({inExampleProject("shaders/compute/transpose.PADDED=0.cs.dxil")});
    window.click("buffer/groupshared/tile[5]");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Bank: 5 of 32"), HasSubstr("32 of 32 lanes")));
}

}  // namespace
}  // namespace dxlens::test
