#include "core/run/data_files.h"
#include "core/support/files.h"
#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::ui {
namespace {

using test::Window;
using testing::HasSubstr;

void drop(Window& window, std::string_view target, const std::string& path) {
    window.hover(target);
    window.driver().shell().open({path});
    window.driver().settle();
}

TEST(RunView, BindsADroppedFileAndKeepsTheScenarioIfItDoesNotFit) {
    Window window({"own_data/png.run.json"}, "run");
    drop(window, "file/Picture/Picture: tile.png", test::dataPath("own_data/formats/tiles.exr"));
    const auto bound = [&] { return fileName(window.scene().scenario->find<scenario::Texture>("Picture")->file); };
    ASSERT_EQ(bound(), "tiles.exr");
    drop(window, "file/Picture/Picture: tiles.exr", test::dataPath("own_data/formats/cube.dds"));
    drop(window, "file/Picture/Picture: tiles.exr", test::dataPath("own_data/quad.obj"));
    EXPECT_THAT(window.errors(), testing::ElementsAre(HasSubstr("cube.dds"), HasSubstr("quad.obj: it is no PNG")));
    EXPECT_EQ(bound(), "tiles.exr");

    const test::ScratchFolder folder;
    window.click("outputs/1");
    window.click("Mip/+");
    window.click("Save EXR");
    window.chooseFile(folder.path("mip.exr"));
    EXPECT_THAT(test::valueOf(run::serveInChild({.path = folder.path("mip.exr")})).texture.size,
                testing::ElementsAre(3, 2, 1));
}

TEST(RunView, DraggingThePictureOrbitsTheCamera) {
    Window window({"examples/pbr_forward.vs.dxil", "examples/pbr_forward.ps.dxil"}, "run");
    std::vector<Request> unused;
    const auto picture = [&] {
        return window.workspace().frameFor(*window.workspace().currentTab(), unused).lastRun->outputs.front().values;
    };
    const scenario::Values before = picture();
    ASSERT_EQ(test::errorOf(window.driver().drag("image/Original", {80, 20})), "");
    EXPECT_FALSE(picture() == before);
    EXPECT_FALSE(picture().isZero());
}

}  // namespace
}  // namespace dxlens::ui
