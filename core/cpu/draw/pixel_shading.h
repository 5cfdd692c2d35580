#pragma once

#include "core/cpu/draw/pixel_inputs.h"
#include "core/cpu/draw/rasterizer.h"
#include "core/cpu/draw/targets.h"

namespace dxlens::cpu::graphics {

/// A pixel shader, and how the depth test and the output merger treat it (D3D11.3 16.9 to 16.12).
struct PixelProgram {
    enum class DepthTest : uint8_t {
        None,
        Early,  ///< tests and writes before the shader, as [earlydepthstencil] asks
        Late,
        /// As Late, but what is hidden already is not shaded, since nothing could tell.
        LateWithCulling,
    };

    PixelProgram(const Code& code, const dxil::EntryPoint& producer, bool testsDepth);

    const Code& code;
    PixelInputs inputs;
    Layout outputs;
    std::optional<uint32_t> depthWord;
    std::optional<uint32_t> coverageWord;
    DepthTest depthTest = DepthTest::None;
};

/// One worker's share of the rasterizer, the pixel shader and the output merger. It gathers the pixels of successive
/// shapes into full waves, and merges them in that order.
class TileShader final : public Host {
public:
    TileShader(const Pass& pass, const PixelProgram& program, Targets& targets, Worker& worker);

    /// `firstSerial` is that of the batch's first primitive.
    void shade(const Batch& batch, uint32_t firstSerial, const Area& tile, std::span<const Shape* const> shapes);

    void call(Wave& wave, const Call& call) override;

private:
    /// Those of the quad's covered pixels that are to be shaded.
    uint32_t testEarly(const Shape& shape, const Quad& quad);
    void addQuad(const Shape& shape, const Quad& quad, uint32_t shaded);
    void addRun(const Shape& shape);
    void flush();
    void merge(const Shape& shape, uint32_t lane);
    void reportMarks(std::span<const uint32_t> words, uint32_t lane);

    const Pass& pass_;
    const PixelProgram& program_;
    Targets& targets_;
    Wave wave_;
    uint32_t firstSerial_ = 0;
    std::vector<Quad> quads_;
    Fragments fragments_;
    uint32_t lanesUsed_ = 0;
    LaneMask uncovered_;
    LaneMask helpers_;
    Records outputs_;
    LaneRecords ownLane_{};
};

}  // namespace dxlens::cpu::graphics
