#include "core/cpu/draw/spacing.h"

#include <algorithm>
#include <bit>

namespace dxlens::cpu::graphics {
namespace {

Fixed lengthOfSegment(uint32_t segments) {
    return (kFixedOne + segments / 2) / segments;
}

/// The point that splits next, when half the range has so many whole segments. The "ruler function" takes every
/// point of a power of two in turn, from the outside in. A lone segment can only split its corners.
uint32_t splittingPoint(uint32_t segmentsInHalf) {
    return segmentsInHalf == 0 ? 0 : 2 * (segmentsInHalf - std::bit_floor(segmentsInHalf)) + 1;
}

}  // namespace

// The points slide from the uniform division below the factor, in which two of them coincide, to the one above it.
Spacing::Spacing(Fixed factor, bool isOdd) {
    const uint32_t middle = isOdd ? 1 : 0;
    const Fixed half = std::max((factor + 1) / 2 + middle * kFixedOne / 2, kFixedOne);
    const Fixed blend = half % kFixedOne;
    const uint32_t coarse = half / kFixedOne * 2 - middle;
    const uint32_t fine = blend == 0 ? coarse : coarse + 2;
    const uint32_t split = blend == 0 ? fine : splittingPoint(coarse / 2);
    const Fixed coarseLength = lengthOfSegment(coarse);
    const Fixed fineLength = lengthOfSegment(fine);

    places_.assign(fine + 1, kFixedOne / 2);
    for (uint32_t point = 0; 2 * point < fine; ++point) {
        const uint64_t before = uint64_t{point > split ? point - 1 : point} * coarseLength;
        const uint64_t after = uint64_t{point} * fineLength;
        places_[point] = static_cast<Fixed>((before * (kFixedOne - blend) + after * blend + kFixedOne / 2) / kFixedOne);
        places_[fine - point] = kFixedOne - places_[point];
    }
}

}  // namespace dxlens::cpu::graphics
