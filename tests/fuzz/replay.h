#pragma once

#include "tests/fuzz/targets.h"

#include <gtest/gtest.h>

namespace dxlens::fuzz {

/// Expects that the target takes its first seed, survives seeded damage to the others, and notices some of it.
inline void replay(const Target& target) {
    constexpr int kRounds = 60;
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

}  // namespace dxlens::fuzz
