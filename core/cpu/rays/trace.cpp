#include "core/cpu/rays/trace.h"

#include "core/cpu/rays/shader_run.h"

#include <llvm/Support/MathExtras.h>

namespace dxlens::cpu {
namespace {

/// Cuts a dispatch into one tile for each wave. Rays that are neighbours tend to run the same shaders.
class RayTiles {
public:
    RayTiles(scenario::Extent size, uint32_t lanes) : size_(size) {
        const uint32_t squareHeight = 1U << (std::countr_zero(lanes) / 2);
        width_ = std::min(lanes / std::min(squareHeight, std::bit_ceil(size[1])), std::bit_ceil(size[0]));
        height_ = lanes / width_;
        columns_ = llvm::divideCeil(size[0], width_);
        rows_ = llvm::divideCeil(size[1], height_);
    }

    uint64_t count() const { return columns_ * rows_ * size_[2]; }

    uint64_t tileOf(scenario::Extent ray) const {
        return (ray[2] * rows_ + ray[1] / height_) * columns_ + ray[0] / width_;
    }

    /// Gives the lanes that are inside the dispatch.
    LaneMask place(uint64_t tile, PerLane<Invocation>& invocations) const {
        const auto left = static_cast<uint32_t>(tile % columns_ * width_);
        const auto top = static_cast<uint32_t>(tile / columns_ % rows_ * height_);
        const auto layer = static_cast<uint32_t>(tile / columns_ / rows_);
        LaneMask lanes;
        for (uint32_t lane = 0; lane < width_ * height_; ++lane) {
            invocations[lane].at = {left + lane % width_, top + lane / width_, layer};
            if (invocations[lane].at[0] < size_[0] && invocations[lane].at[1] < size_[1])
                lanes.add(lane);
        }
        return lanes;
    }

private:
    scenario::Extent size_;
    uint32_t width_ = 1;
    uint32_t height_ = 1;
    uint64_t columns_ = 0;
    uint64_t rows_ = 0;
};

}  // namespace

Expected<run::RunResult> trace(Launch& launch, const scenario::Trace& work, const rays::Worlds& worlds) {
    DXLENS_ASSIGN(const rays::Pipeline pipeline, rays::Pipeline::build(launch, work));
    const rays::ShaderRecord& raygen = *pipeline.find(raytracing::TableKind::RayGeneration, 0);
    const uint32_t laneCount = raygen.shader->code->lanes;
    const RayTiles tiles(work.size, laneCount);
    run::RunResult result;
    const rays::Dispatch dispatch{pipeline, worlds, work.size, result.visits};
    // A ray generation shader changes nothing in its visit, so all workers can have the same ones.
    std::vector<rays::Visit> visits(laneCount, {raygen.shader, &raygen});
    PerWorker<rays::Tracer> tracers(launch);
    const std::optional<scenario::Extent>& focus = launch.options().focus;
    DXLENS_TRY(launch.forEach(focus ? 1 : tiles.count(), [&](Worker& worker, uint64_t tile) {
        PerLane<Invocation> invocations{};
        const LaneMask lanes = tiles.place(focus ? tiles.tileOf(*focus) : tile, invocations);
        tracers.get(worker, worker, dispatch).run(lanes, visits, invocations, {});
    }));
    return launch.finish(std::move(result));
}

}  // namespace dxlens::cpu
