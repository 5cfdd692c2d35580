#include "core/support/half.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace dxlens {
namespace {

constexpr uint32_t kHalfInfinity = 0x7C00;
constexpr uint32_t kHalfNan = 0x7E00;
constexpr int kLeastHalfExponent = -14;

/// `round` takes a magnitude in units of the last place. A carry out of the fraction raises the exponent by itself.
template <class Round>
uint32_t halfOf(double value, uint32_t largest, Round round) {
    const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
    if (!std::isfinite(value))
        return sign | (std::isnan(value) ? kHalfNan : kHalfInfinity);
    if (value == 0)
        return sign;
    const int exponent = std::clamp(std::ilogb(value), kLeastHalfExponent, 16);
    const double units = round(std::min(std::ldexp(std::abs(value), 10 - exponent), 2048.0));
    const uint32_t bits = (static_cast<uint32_t>(exponent - kLeastHalfExponent) << 10) + static_cast<uint32_t>(units);
    return sign | std::min(bits, largest);
}

}  // namespace

float fromHalf(uint32_t bits) {
    const uint32_t sign = (bits & 0x8000) << 16;
    const uint32_t magnitude = bits & 0x7FFF;
    if (magnitude >= kHalfInfinity)
        return std::bit_cast<float>(sign | 0x7F800000 | magnitude << 13);
    if (magnitude < 0x400)
        return std::bit_cast<float>(sign | std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F));
    return std::bit_cast<float>(sign | ((magnitude << 13) + (112U << 23)));
}

uint32_t toHalf(double value) {
    return halfOf(value, kHalfInfinity, [](double units) { return std::nearbyint(units); });
}

uint32_t toHalfTowardsZero(float value) {
    return halfOf(value, kHalfInfinity - 1, [](double units) { return units; });
}

}  // namespace dxlens
