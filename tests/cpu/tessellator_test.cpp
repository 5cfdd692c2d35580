#include "core/cpu/draw/tessellator.h"

#include <gmock/gmock.h>
#include <random>
#include <set>

namespace dxlens::cpu::graphics {
namespace {

using dxil::TessDomain;
using dxil::TessPartitioning;

struct Patch {
    Patch(TessDomain domain, TessPartitioning partitioning, const Factors& factors) {
        const auto output = domain == TessDomain::Isoline ? dxil::TessOutput::Line : dxil::TessOutput::TriangleCw;
        tessellate({.domain = domain, .partitioning = partitioning, .output = output}, factors, points, corners);
    }
    /// The v of the points at u = 0, which is edge 0.
    std::set<float> firstEdge() const {
        std::set<float> places;
        for (const DomainPoint point : points)
            if (point.u == 0)
                places.insert(point.v);
        return places;
    }

    std::vector<DomainPoint> points;
    std::vector<uint32_t> corners;
};

TEST(Tessellator, CoversTheDomainOnceAndKeepsEachEdgeSymmetricInAllPartitionings) {
    std::mt19937 random(17);
    const auto factor = [&] { return static_cast<float>(random() % 1000 + 1) / (random() % 2 == 0 ? 14.0F : 200.0F); };
    for (uint32_t round = 0; round < 160; ++round) {
        const TessDomain domain = round % 2 == 0 ? TessDomain::Quad : TessDomain::Triangle;
        const auto partitioning = static_cast<TessPartitioning>(1 + round / 2 % 4);
        const Factors factors{{factor(), factor(), factor(), factor()}, {1 + factor(), 1 + factor()}};
        const Patch patch(domain, partitioning, factors);
        double area = 0;
        for (size_t first = 0; first < patch.corners.size(); first += 3) {
            const auto [a, b, c] =
                std::tuple(patch.points[patch.corners[first]], patch.points[patch.corners[first + 1]],
                           patch.points[patch.corners[first + 2]]);
            area += ((double{b.u} - a.u) * (c.v - a.v) - (double{b.v} - a.v) * (c.u - a.u)) / 2;
        }
        EXPECT_NEAR(std::abs(area), domain == TessDomain::Quad ? 1 : 0.5, 1e-6) << round;
        // A neighbour runs along the shared edge the other way, and knows only that edge's factor.
        const std::set<float> edge = patch.firstEdge();
        for (const float place : edge)
            EXPECT_TRUE(edge.contains(1 - place)) << round;
        EXPECT_EQ(edge, Patch(domain, partitioning, {{factors.edges[0], 5, 5, 5}, {5, 5}}).firstEdge()) << round;
    }
}

TEST(Tessellator, RoundsFactorsAsEachPartitioningDoes) {
    const auto segments = [](TessPartitioning partitioning, float factor) {
        return Patch(TessDomain::Quad, partitioning, {{factor, 1, 1, 1}, {3, 3}}).firstEdge().size() - 1;
    };
    EXPECT_EQ(segments(TessPartitioning::Integer, 4.2F), 5U);
    EXPECT_EQ(segments(TessPartitioning::FractionalOdd, 3.5F), 5U);
    EXPECT_EQ(segments(TessPartitioning::FractionalEven, 4.5F), 6U);
    EXPECT_EQ(segments(TessPartitioning::FractionalEven, 0.5F), 2U);
    EXPECT_EQ(segments(TessPartitioning::Integer, 900), 64U);
}

TEST(Tessellator, CullsAPatchWithAnEdgeFactorOfZeroOrNan) {
    for (const float factor : {0.0F, -1.0F, NAN})
        EXPECT_THAT(Patch(TessDomain::Triangle, TessPartitioning::Integer, {{2, factor, 2, 0}, {2, 0}}).points,
                    testing::IsEmpty());
}

}  // namespace
}  // namespace dxlens::cpu::graphics
