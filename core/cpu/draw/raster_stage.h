#pragma once

#include "core/cpu/draw/pixel_shading.h"

namespace dxlens::cpu::graphics {

/// The end of the pipeline. It turns primitives into shapes, sorts those into tiles, and shades each tile on one
/// worker.
class RasterStage final : public Consumer {
public:
    /// `producer` is the stage before the pixel shader.
    RasterStage(const Pass& pass, const dxil::EntryPoint& producer, const Code& pixel, Targets& targets);

    Error take(const Batch& batch) override;
    bool isRasterizer() const override { return true; }

private:
    void setUp(const Batch& batch, uint32_t primitive, std::vector<Shape>& shapes) const;
    uint32_t layerOf(const Batch& batch, uint32_t primitive) const;
    /// False if the tiles should be shaded before they get more.
    bool addToTiles(const Shape& shape);
    Error shadeTiles(const Batch& batch, Progress progress);

    const Pass& pass_;
    PixelProgram program_;
    Targets& targets_;
    std::vector<uint32_t> positionWords_;
    std::vector<uint32_t> distanceWords_;
    std::optional<uint32_t> layerOfVertex_;
    std::optional<uint32_t> layerOfPrimitive_;
    ClipVolume volume_;

    std::vector<std::vector<Shape>> shapes_;  ///< for each run of primitives that one worker sets up
    uint32_t tilesInRow_;
    std::vector<std::vector<const Shape*>> tiles_;
    std::vector<uint32_t> usedTiles_;
    size_t entriesInTiles_ = 0;
    uint32_t earlierPrimitives_ = 0;
    PerWorker<TileShader> shaders_;
};

}  // namespace dxlens::cpu::graphics
