#include "core/dxil/stages.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace dxlens::dxil {
namespace {

TEST(Stages, FeedOnlyGraphicsStagesThatRunLater) {
    for (uint8_t first = 0; first <= static_cast<uint8_t>(Stage::Node); ++first) {
        const Stage producer{first};
        EXPECT_EQ(isGraphics(producer), std::ranges::count(kGraphicsStages, producer) == 1);
        EXPECT_EQ(isGraphics(producer), runsBefore(producer, Stage::Compute));
        for (uint8_t second = 0; second <= static_cast<uint8_t>(Stage::Node); ++second)
            if (const Stage consumer{second}; canFeed(producer, consumer))
                EXPECT_TRUE(runsBefore(producer, consumer) && isGraphics(consumer));
    }
    EXPECT_TRUE(runsBefore(Stage::Compute, Stage::Library));
}

TEST(Stages, FindNoProducerAcrossAGap) {
    using enum Stage;
    EXPECT_EQ(producerAmong(std::array{Pixel, Domain, Vertex, Hull}, Pixel), Domain);
    EXPECT_EQ(producerAmong(std::array{Vertex, Hull, Pixel}, Pixel), std::nullopt);
    EXPECT_EQ(producerAmong(std::array{Vertex, Domain}, Domain), std::nullopt);
    EXPECT_EQ(producerAmong(std::array{Vertex, Geometry}, Geometry), Vertex);
    EXPECT_EQ(producerAmong(std::array{Amplification, Mesh, Pixel}, Mesh), Amplification);
    EXPECT_EQ(producerAmong(std::array{Vertex, Amplification, Pixel}, Pixel), Vertex);
    EXPECT_EQ(producerAmong(std::array{Vertex, Mesh}, Mesh), std::nullopt);
}

}  // namespace
}  // namespace dxlens::dxil
