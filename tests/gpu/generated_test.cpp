#include "tests/gpu/runs.h"

#include <gmock/gmock.h>

namespace dxlens::scenario {
namespace {

using test::Bench;
using testing::ElementsAre;

struct Case {
    std::vector<std::string> files;
    std::string note;
    std::string pass;
};

void PrintTo(const Case& item, std::ostream* stream) {
    *stream << item.files.front();
}

const Case kCases[] = {
    {{"examples/pbr_forward.vs.dxil", "examples/pbr_forward.ps.dxil"}, "", "repack"},
    {{"examples/pbr_forward.ps.dxil"}, "The vertex shader is a stand-in.", "repack"},
    {{"examples/skinned_gbuffer.vs.dxil"}, "The pixel shader is a stand-in.", "repack"},
    {{"examples/pn_triangles.vs.dxil"}, "The hull, domain and pixel shaders are stand-ins.", "urb"},
    {{"examples/pn_triangles.hs.dxil"}, "The domain, vertex and pixel shaders are stand-ins.", "urb"},
    {{"examples/pn_triangles.ds.dxil"}, "The hull, vertex and pixel shaders are stand-ins.", "urb"},
    {{"run/draw_gs_sprites.gs.dxil"}, "The vertex and pixel shaders are stand-ins.", "none"},
    {{"run/mesh_amplification.as.dxil"}, "The mesh and pixel shaders are stand-ins.", "none"},
    {{"examples/tiled_blur.cs.dxil"}, "", "none"},
    {{"scenario/hit_only.lib.dxil"}, "The raygeneration shader is a stand-in.", "records"},
    {{"run/rt_demo.lib.dxil"}, "", "records"},
};

class Generated : public testing::TestWithParam<Case> {};

TEST_P(Generated, ShowsSomethingAndSurvivesAPatch) {
    const Bench bench(GetParam().files);
    const run::RunResult original = bench.run();
    EXPECT_EQ(original.notes.empty() ? "" : original.notes.front(), GetParam().note);
    EXPECT_GT(test::looksOf(original).coverage, 0.005);
    EXPECT_GT(test::looksOf(original).colours, 1U);
    EXPECT_EQ(bench.differences(original, bench.run(GetParam().pass)), "");
}

INSTANTIATE_TEST_SUITE_P(Scenarios, Generated, testing::ValuesIn(kCases),
                         [](const auto& info) { return test::testName(info.param.files.front()); });

TEST(StandIns, ShowTheClosestHitAndTheMissOfALibraryWithoutRayGeneration) {
    const run::RunResult result = Bench(std::vector<std::string>{"scenario/hit_only.lib.dxil"}).run();
    const run::Output& image = *result.mainImage();
    const auto colourAt = [&](uint32_t y) {
        const size_t first = image.image->indexOf(image.image->width / 2, y, 0);
        return std::vector{toDouble(image.values.at(first)), toDouble(image.values.at(first + 1)),
                           toDouble(image.values.at(first + 2))};
    };
    EXPECT_THAT(colourAt(0), ElementsAre(0, 0, 1));
    EXPECT_THAT(colourAt(image.image->height - 1), ElementsAre(1, 0.5, 0.25));
}

TEST(GeneratedCamera, IsTheSameOnEitherSideOfMul) {
    const double row = test::looksOf(Bench(std::vector<std::string>{"scenario/row_vector.vs.dxil"}).run()).coverage;
    const double column =
        test::looksOf(Bench(std::vector<std::string>{"scenario/column_vector.vs.dxil"}).run()).coverage;
    EXPECT_NEAR(row, column, 0.001);
    EXPECT_NEAR(row, 0.27, 0.05);
}

}  // namespace
}  // namespace dxlens::scenario
