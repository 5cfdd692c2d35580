#include "ui/views/run/image_look.h"

#include <cmath>

namespace dxlens::ui {
namespace {

using Rgb = std::array<uint8_t, 3>;

// These are part of the image, so they do not follow the theme.
constexpr Rgb kNanColour = {255, 0, 255};
constexpr Rgb kInfinityColour = {0, 255, 255};
constexpr Rgb kFaultColour = {255, 40, 40};

void applyLook(ByteBuffer& pixels, const run::Output& output, uint32_t layer, const ImageLook& look) {
    const run::ImageSize& size = *output.image;
    const bool isGrey = look.channels != ImageLook::Channels::Colour || size.channels == 1;
    const auto valueAt = [&](size_t pixel, uint32_t shown) {
        const uint32_t channel = look.channels != ImageLook::Channels::Colour ? static_cast<uint32_t>(look.channels) - 1
                                 : isGrey                                     ? 0
                                                                              : shown;
        return channel < size.channels
                   ? scenario::toDouble(output.values.at(size.indexOf(0, 0, layer) + pixel * size.channels + channel))
                   : 0;
    };
    const size_t count = pixels.size() / 4;
    double black = 0;
    double white = output.values.type == scenario::ScalarType::U8 ? 255 : 1;
    if (look.fitsRange || (!isFloat(output.values.type) && white == 1)) {
        std::tie(black, white) = std::pair(HUGE_VAL, -HUGE_VAL);
        for (size_t index = 0; index < 3 * count; ++index)
            if (const double value = valueAt(index / 3, index % 3); std::isfinite(value))
                std::tie(black, white) = std::pair(std::min(black, value), std::max(white, value));
    }
    const double scale = white > black ? std::ldexp(255, look.stops) / (white - black) : 0;
    for (size_t index = 0; index < 3 * count; ++index)
        pixels[index / 3 * 4 + index % 3] = static_cast<uint8_t>(
            std::lround(std::fmin(std::fmax((valueAt(index / 3, index % 3) - black) * scale, 0), 255)));
}

}  // namespace

ByteBuffer pixelsOf(const run::Output& output, uint32_t layer, const ImageLook& look,
                    std::span<const run::Fault> faults) {
    const run::ImageSize& size = *output.image;
    ByteBuffer pixels = toPixels(output, layer);
    if (look != ImageLook())
        applyLook(pixels, output, layer, look);
    for (const run::Fault& fault : faults)
        for (const auto [x, y] : fault.pixels)
            if (x < size.width && y < size.height)
                std::ranges::copy(kFaultColour, &pixels[4 * (size_t{y} * size.width + x)]);
    for (size_t index = 0; isFloat(output.values.type) && index < size.valuesInLayer(); ++index)
        if (const double value = scenario::toDouble(output.values.at(size.indexOf(0, 0, layer) + index));
            !std::isfinite(value))
            std::ranges::copy(std::isnan(value) ? kNanColour : kInfinityColour, &pixels[index / size.channels * 4]);
    return pixels;
}

}  // namespace dxlens::ui
