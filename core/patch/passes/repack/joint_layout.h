#pragma once

#include "core/signature/grid.h"

#include <span>

namespace dxlens::patch {

/// Of each grid that takes part: the producers', then the consumers'.
using RowCounts = std::vector<uint32_t>;

/// Elements that must keep their places relative to each other: an output and the input that reads it, or an array and
/// the single rows that the other stage declares for it. All start in one column.
struct Unit {
    struct Member {
        size_t side = 0;  ///< a position in RowCounts
        signature::Shape shape;
        uint32_t rowOffset = 0;  ///< from the unit's first row
    };
    std::vector<Member> members;
};

struct JointLayout {
    std::vector<signature::Location> origins;  ///< one for each unit
    RowCounts rows;
};

/// Places every unit in all grids at once, in the fewest rows of the first and then of each next, and within
/// `limits`. It is a branch-and-bound search that starts from first-fit decreasing, and that settles for its best
/// result after a fixed number of placements. Nothing if it finds no layout.
std::optional<JointLayout> layOutJointly(std::span<const Unit> units, const RowCounts& limits);

}  // namespace dxlens::patch
