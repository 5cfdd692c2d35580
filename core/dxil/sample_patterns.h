#pragma once

#include <cstdint>

namespace dxlens::dxil {

/// D3D's standard sample patterns in sixteenths of a pixel from its centre. That of n samples starts at position n.
// clang-format off
inline constexpr int8_t kSamplePositions[32][2] = {
    {0, 0},
    {0, 0},
    {4, 4}, {-4, -4},
    {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
    {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
    {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
};
// clang-format on

}  // namespace dxlens::dxil
