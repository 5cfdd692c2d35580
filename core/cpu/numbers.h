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

}  // namespace dxlens::cpu
