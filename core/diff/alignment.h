#pragma once

#include "core/diff/fingerprints.h"

#include <span>

namespace dxlens::diff {

/// Positions in two lists of lines.
struct Pair {
    uint32_t before = 0;
    uint32_t after = 0;
};

/// Pairs lines in order, in about linear time. Lines whose hash occurs once on each side are anchors; the gaps between
/// anchors are aligned on ever coarser hashes, and what is left by edit distance in a sliding window.
/// With `sharesIds`, one module is an edited copy of the other, and equal IDs are the first anchors.
std::vector<Pair> align(std::span<const Line> before, std::span<const Line> after, bool sharesIds);

}  // namespace dxlens::diff
