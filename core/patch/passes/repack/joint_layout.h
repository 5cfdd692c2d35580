#pragma once

#include "core/signature/grid.h"

#include <span>

namespace dxlens::patch {

/// The two grids of a link: the producer's, then the consumer's.
using RowCounts = std::array<uint32_t, 2>;

/// Elements that must keep their places relative to each other: an output and the input that reads it, or an array and
/// the single rows that the other stage declares for it. All start in one column.
struct Unit {
    struct Member {
        size_t side = 0;  ///< 0 in the producer's grid, 1 in the consumer's
        signature::Shape shape;
        uint32_t rowOffset = 0;  ///< from the unit's first row
    };
    std::vector<Member> members;
};

struct JointLayout {
    std::vector<signature::Location> origins;  ///< one for each unit
    RowCounts rows = {0, 0};
};

/// Places every unit in both grids at once, in the fewest rows of the producer and then of the consumer, and within
/// `limits`. It is a branch-and-bound search that starts from first-fit decreasing, and that settles for its best
/// result after a fixed number of placements. Nothing if it finds no layout.
std::optional<JointLayout> layOutJointly(std::span<const Unit> units, RowCounts limits);

}  // namespace dxlens::patch
