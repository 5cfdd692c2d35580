#pragma once

#include "core/run/result.h"

namespace dxlens::ui {

/// How an output's values become colours.
struct ImageLook {
    enum class Channels : uint8_t { Colour, Red, Green, Blue, Alpha };
    Channels channels = Channels::Colour;
    bool fitsRange = false;  ///< the least finite value is black and the greatest white, in place of 0 and 1
    int32_t stops = 0;       ///< of exposure
    friend bool operator==(const ImageLook&, const ImageLook&) = default;
};

/// As run::toPixels. A pixel with a NaN is magenta, one with an infinity cyan, and any other that a fault reached red.
ByteBuffer pixelsOf(const run::Output& output, uint32_t layer, const ImageLook& look,
                    std::span<const run::Fault> faults);

}  // namespace dxlens::ui
