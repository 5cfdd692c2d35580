#include "core/run/result.h"

#include <algorithm>
#include <cmath>

namespace dxlens::run {
namespace {

double whiteOf(const scenario::Values& values) {
    if (values.type == scenario::ScalarType::U8)
        return 255;
    double white = 1;
    for (size_t index = 0; !isFloat(values.type) && index < values.size(); ++index)
        white = std::max(white, scenario::toDouble(values.at(index)));
    return white;
}

}  // namespace

size_t Output::nonFiniteCount() const {
    size_t count = 0;
    for (size_t index = 0, size = isFloat(values.type) ? values.size() : 0; index < size; ++index)
        count += std::isfinite(scenario::toDouble(values.at(index))) ? 0 : 1;
    return count;
}

const Output* RunResult::find(std::string_view name) const {
    const auto found = std::ranges::find(outputs, name, &Output::name);
    return found == outputs.end() ? nullptr : &*found;
}

const Output* RunResult::mainImage() const {
    const auto found =
        std::ranges::find_if(outputs, [](const Output& output) { return output.isWritten && output.image; });
    return found == outputs.end() ? nullptr : &*found;
}

ByteBuffer toPixels(const Output& output, uint32_t layer) {
    const ImageSize& size = *output.image;
    const double white = whiteOf(output.values);
    const size_t first = size.indexOf(0, 0, layer);
    const size_t pixelCount = size_t{size.width} * size.height;
    ByteBuffer pixels(4 * pixelCount, 255);
    for (size_t pixel = 0; pixel < pixelCount; ++pixel) {
        for (uint32_t channel = 0; channel < 3; ++channel) {
            const uint32_t source = size.channels == 1 ? 0 : channel;
            const double value =
                source < size.channels
                    ? scenario::toDouble(output.values.at(first + pixel * size.channels + source)) / white
                    : 0;
            pixels[4 * pixel + channel] = value > 0 ? static_cast<uint8_t>(std::min(value * 256, 255.0)) : 0;
        }
    }
    return pixels;
}

}  // namespace dxlens::run
