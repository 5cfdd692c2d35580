#include "ui/workspace/patching.h"

#include "core/dxil/debug_module.h"
#include "core/input/input.h"
#include "core/pipeline/check.h"
#include "tests/support/mock_tool.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

/// A pipeline of tests/data/patch, before any pass.
ui::Scene sceneOfFiles(std::initializer_list<std::string_view> names) {
    ui::Pipeline pipeline;
    for (const std::string_view name : names)
        pipeline.recipe.files.push_back(dataPath(text("patch/{}", name)));
    project::Store store;
    EXPECT_EQ(errorOf(refresh(pipeline, store, "")), "");
    return *pipeline.scene;
}

TEST(WindowPatching, ChecksAgainstTheExtendedRootSignatureInLaterStepsToo) {
    ui::Scene scene = sceneOfFiles({"flat.vs.dxil", "flat.hs.dxil", "flat.ds.dxil", "flat.rts"});
    ui::Recipe recipe = {.passes = {"urb", "none"}};
    ASSERT_EQ(errorOf(stackPatches(scene, recipe, nullptr, "")), "");
    EXPECT_EQ(scene.patches.back().log.files.at(0).name, "flat.rts");
    for (const Finding& finding : pipeline::checkPipeline(scene.shaders(), *scene.checkSettings))
        EXPECT_NE(finding.severity, Severity::Error) << finding.message;
}

TEST(WindowPatching, AsksTheValidatorBesideTheChosenCompiler) {
    const ScratchFolder folder;
    for (const bool accepts : {true, false}) {
        mockTool(folder, "dxv", accepts ? "exit 0" : "exit 1");
        ui::Scene scene = sceneOfFiles({"gap.vs.dxil"});
        ui::Recipe recipe = {.passes = {"none"}};
        ASSERT_EQ(errorOf(stackPatches(scene, recipe, nullptr, mockTool(folder, "dxc", ""))), "");
        EXPECT_EQ(nameOf(scene.shader().container.hash), accepts ? "valid" : "bypass");
    }
}

TEST(WindowPatching, SavesThePdbOfAnEditedShaderBesideIt) {
    const ScratchFolder folder;
    Window window({"patch/eyes.vs.dxil"}, "diff");
    window.click("Pin view");
    window.click("Save as…");
    window.chooseFile(folder.path("saved.dxil"));
    EXPECT_TRUE(dxil::findPdb(*valueOf(input::loadShader(folder.path("saved.dxil")))));
}

}  // namespace
}  // namespace dxlens::test
