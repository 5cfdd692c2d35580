#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(OverviewView, ExplainsCardsPartsAndResources) {
    Window window({"examples/pbr_forward.ps.dxil"}, "overview");
    EXPECT_THAT(window.text(), HasSubstr("A pixel shader with 9 resources"));
    window.click("card/Hash");
    EXPECT_THAT(window.inspector(), HasSubstr("Status: valid"));
    window.click("part/ISG1");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Size: 596 bytes"), HasSubstr("FOG0: register 1.w")));
    window.click("resource/lightmap");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Binding: t5"), HasSubstr("Used by: PSMain")));
    window.click("Show its uses");
    EXPECT_EQ(window.view(), "code");
    EXPECT_EQ(window.selected(), ui::Subject::resource("lightmap"));
}

TEST(OverviewView, NamesOnlyTheFirstUsersOfAResource) {
    Window window({"large/materials_x1.lib.dxil"}, "overview");
    window.click("resource/maps");
    EXPECT_THAT(window.inspector(), HasSubstr(" and 93 more\n"));
}

TEST(OverviewView, SaysWhyAVariableIsWhereItIs) {
    Window window({"overview/layouts.ps.dxil"}, "overview");
    window.click("buffer/Scene/padding at 24");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("Size: 8 bytes"), HasSubstr("would cross a 16-byte boundary")));
    window.click("buffer/Scene/weights[0]");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("An array always starts a new row"), HasSubstr("never reads it")));
    window.click("buffer/Placed/late");
    EXPECT_THAT(window.inspector(), AllOf(HasSubstr("36 (c2.y)"), HasSubstr("packoffset")));
    window.click("Copy as C struct");
    EXPECT_THAT(window.clipboard(), HasSubstr("static_assert(offsetof(Placed, late) == 36"));
}

TEST(OverviewView, CopesWithoutReflectionOrAContainer) {
    Window window({"overview/layouts.ps.stripped.dxil"}, "overview", {1280, 720});
    EXPECT_THAT(window.text(), HasSubstr("Its members are unknown"));
    window.open({"forms/form.ps.txt"});
    window.click("card/Hash");
    EXPECT_THAT(window.inspector(), HasSubstr("without a container"));
}

}  // namespace
}  // namespace dxlens::test
