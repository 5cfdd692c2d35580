#include "tests/ui/window.h"

#include <gmock/gmock.h>

namespace dxlens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(GraphView, DrawsNodesWithTheirLaunchesAndLimits) {
    Window window({"features/work_graph.lib.dxil"}, "graph");
    EXPECT_THAT(window.text(), AllOf(HasSubstr("5 nodes and 5 edges"), HasSubstr("grid up to 64×64×1"),
                                     HasSubstr("absent, as allowed")));
    window.click("edge/Classify/1/Sum");
    EXPECT_THAT(window.text(), HasSubstr("Classify sends Tally, 4 bytes"));
    window.click("node/Split");
    window.click("Show the code");
    EXPECT_EQ(window.view(), "code");
    EXPECT_EQ(window.scene().entry()->name, "Split");
}

TEST(GraphView, ShowsBothEndsOfABrokenEdge) {
    Window window({"engine/work-graph/dangling.dxil"}, "graph");
    EXPECT_THAT(window.text(),
                AllOf(HasSubstr("Start sends Small, 4 bytes"), HasSubstr("Finish takes Large, 16 bytes")));
    window.click("gap/Start/1");
    EXPECT_THAT(window.inspector(), HasSubstr("no given library has the node Nowhere"));
}

}  // namespace
}  // namespace dxlens::test
