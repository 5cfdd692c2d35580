#include "tests/fuzz/targets.h"

#include "tests/fuzz/readers.h"

#include <gtest/gtest.h>
#include <random>

namespace dxlens::fuzz {

Expected<run::FileContents> serveFile(const run::FileRequest& request) {
    Expected<run::FileContents> contents = run::serveInChild(request);
    if (contents)
        return contents;
    // A crash of the child is an error too, but it does not begin with the file.
    const std::string message = messageOf(contents.takeError());
    EXPECT_TRUE(message.starts_with(request.path)) << message;
    return failureFromText(message);
}

namespace {

class Replay : public testing::TestWithParam<size_t> {};

TEST_P(Replay, SurvivesSeededDamageAndNoticesSomeOfIt) {
    constexpr int kRounds = 60;
    const Target& target = allTargets()[GetParam()];
    const std::vector<ByteBuffer> seeds = target.seeds();
    ASSERT_FALSE(seeds.empty());
    EXPECT_TRUE(target.run(seeds.front()));

    std::mt19937 random(7);
    int refused = 0;
    for (int round = 0; round < kRounds; ++round) {
        ByteBuffer input = seeds[random() % seeds.size()];
        if (round % 2 == 1) {
            refused += target.run(target.mutate(input, random)) ? 0 : 1;
            continue;
        }
        for (int flips = 1 + round % 3; flips > 0; --flips)
            input[random() % input.size()] ^= 1 << random() % 8;
        if (round % 5 == 0)
            input.resize(random() % input.size());
        refused += target.run(input) ? 0 : 1;
    }
    EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, testing::Range<size_t>(0, allTargets().size()),
                         [](const auto& info) { return std::string(allTargets()[info.param].name); });

}  // namespace
}  // namespace dxlens::fuzz
