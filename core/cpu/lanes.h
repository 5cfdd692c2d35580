#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace dxlens::cpu {

inline constexpr uint32_t kMinLanes = 4;
inline constexpr uint32_t kMaxLanes = 128;
inline constexpr uint32_t kDefaultLanes = 32;

/// A set of the lanes of a wave. `for (const uint32_t lane : mask)` visits them in ascending order.
struct LaneMask {
    uint64_t low = 0;
    uint64_t high = 0;

    /// Lanes 0 to `count` - 1.
    static LaneMask below(uint32_t count) {
        const auto ones = [](uint32_t bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; };
        return {ones(count), count > 64 ? ones(count - 64) : 0};
    }
    static LaneMask only(uint32_t lane) {
        return lane < 64 ? LaneMask{uint64_t{1} << lane, 0} : LaneMask{0, uint64_t{1} << (lane - 64)};
    }

    static LaneMask quadOf(uint32_t lane) { return below((lane | 3) + 1).without(below(lane & ~3U)); }

    explicit operator bool() const { return (low | high) != 0; }
    bool has(uint32_t lane) const { return ((lane < 64 ? low : high) >> (lane & 63) & 1) != 0; }
    void add(uint32_t lane) { (lane < 64 ? low : high) |= uint64_t{1} << (lane & 63); }
    uint32_t count() const { return std::popcount(low) + std::popcount(high); }
    /// Of a mask that is not empty.
    uint32_t first() const { return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high); }
    LaneMask without(LaneMask other) const { return {low & ~other.low, high & ~other.high}; }
    LaneMask operator&(LaneMask other) const { return {low & other.low, high & other.high}; }
    LaneMask operator|(LaneMask other) const { return {low | other.low, high | other.high}; }
    LaneMask& operator|=(LaneMask other) { return *this = *this | other; }
    friend bool operator==(LaneMask, LaneMask) = default;

    // A mask is its own iterator.
    LaneMask begin() const { return *this; }
    static LaneMask end() { return {}; }
    uint32_t operator*() const { return first(); }
    LaneMask& operator++() {
        if (low != 0)
            low &= low - 1;
        else
            high &= high - 1;
        return *this;
    }
};

template <class Item>
using PerLane = std::array<Item, kMaxLanes>;

/// A register: one 32-bit word for each lane. A value takes consecutive rows, one for each scalar in the order of its
/// members, and two for a scalar of 64 bits (the low word first) or a pointer. Narrower scalars are zero-extended, and
/// a half is its 16 bits. Every opaque `dx.types` handle has two rows, which mean what their maker likes.
using Row = uint32_t;

/// Which invocation a lane runs.
struct Invocation {
    /// The numbers of `dxlens debug --at`. A domain shader's u and v are the bits of floats.
    std::array<uint32_t, 3> at{};
    /// Tells invocations with the same numbers apart, such as the fragments of one pixel or the views of a vertex.
    uint32_t serial = 0;
    friend bool operator==(const Invocation&, const Invocation&) = default;
};

}  // namespace dxlens::cpu
