#pragma once

#include "core/cpu/draw/records.h"
#include "core/run/result.h"

#include <cstring>

namespace dxlens::cpu::graphics {

/// The colour targets and the depth buffer, with the layers of all views. Workers may use different pixels at once.
class Targets {
public:
    Targets(const scenario::Draw& work, const dxil::Signature& pixelOutputs);

    /// Counts through all views and layers.
    size_t pixelAt(int32_t x, int32_t y, uint32_t layer) const { return (size_t{layer} * height_ + y) * width_ + x; }

    /// As the viewport clamps it; a NaN becomes 0.
    static float clampedDepth(float depth) { return depth > 0 ? std::min(depth, kFarthest) : 0; }
    bool passes(size_t pixel, float depth) const {
        float stored = 0;
        std::memcpy(&stored, &depth_->values.bytes[pixel * sizeof(float)], sizeof(float));
        return depth <= stored;
    }
    void writeDepth(size_t pixel, float depth) {
        std::memcpy(&depth_->values.bytes[pixel * sizeof(float)], &depth, sizeof(float));
    }

    /// From a record of the pixel shader's outputs. Channels that the shader lacks stay zero.
    void writeColours(size_t pixel, const uint32_t* record);
    /// The words of such a record that are written.
    const std::vector<uint32_t>& colourWords() const { return colourWords_; }

    /// The colour targets by number, and then the depth.
    std::vector<run::Output> take();

private:
    static constexpr float kFarthest = 1;

    struct Colour {
        uint32_t firstWord = 0;
        uint32_t channels = 0;
        run::Output output;
    };

    uint32_t width_;
    uint32_t height_;
    scenario::Blend blend_;
    std::vector<Colour> colours_;
    std::vector<uint32_t> colourWords_;
    std::optional<run::Output> depth_;
};

}  // namespace dxlens::cpu::graphics
