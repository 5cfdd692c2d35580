#pragma once

#include <bit>
#include <cstdint>

namespace dxlens::cpu {

inline float asFloat(uint32_t bits) {
    return std::bit_cast<float>(bits);
}
inline uint32_t bitsOf(float value) {
    return std::bit_cast<uint32_t>(value);
}

float fromHalf(uint32_t bits);
/// To the nearest, and to the even one of two.
uint32_t toHalf(double value);
/// As D3D converts to a narrower float format: towards zero, so that no finite value becomes infinite.
uint32_t toHalfTowardsZero(float value);

}  // namespace dxlens::cpu
