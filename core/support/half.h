#pragma once

#include <cstdint>

// Floats of 16 bits, in the low half of a word.
namespace dxlens {

float fromHalf(uint32_t bits);
/// To the nearest, and to the even one of two.
uint32_t toHalf(double value);
/// As D3D converts to a narrower float format: towards zero, so that no finite value becomes infinite.
uint32_t toHalfTowardsZero(float value);

}  // namespace dxlens
