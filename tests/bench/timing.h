#pragma once

#include "tests/support/data.h"

#include <chrono>

namespace dxlens::bench {

using Command = std::vector<std::string>;
using Clock = std::chrono::steady_clock;

inline constexpr int kRounds = 7;

struct Cost {
    double cpuMs = 0;
    double wallMs = 0;
    double peakMiB = 0;
};

double millisecondsSince(Clock::time_point start);
/// Nothing if the program is not on PATH, or fails.
std::optional<Cost> runOnce(const Command& command);
/// Prints the cost of `ours`, and its ratio to that of `theirs` one after another.
void compare(std::string_view work, const Command& ours, const std::vector<Command>& theirs, int rounds = kRounds);

template <class Work>
double fastestMilliseconds(const Work& work) {
    double best = std::numeric_limits<double>::infinity();
    for (int round = 0; round < kRounds; ++round) {
        const Clock::time_point start = Clock::now();
        work();
        best = std::min(best, millisecondsSince(start));
    }
    return best;
}

void measureReferenceDevice(const test::ScratchFolder& scratch);

}  // namespace dxlens::bench
