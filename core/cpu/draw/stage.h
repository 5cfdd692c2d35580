#pragma once

#include "core/cpu/draw/records.h"
#include "core/cpu/launch.h"

// What the stages of a draw have in common. Each runs a whole batch on all workers and then hands it to the next, so
// waves are full, memory is bounded, and nothing depends on the number of workers.
namespace dxlens::cpu::graphics {

/// About how many vertices a stage makes before it hands them on.
inline constexpr uint32_t kBatchVertices = 1 << 15;

/// A draw. Each view is a pass through all stages.
struct Pass {
    Launch& launch;
    const scenario::Draw& work;
    uint32_t view = 0;

    bool hasMarks() const { return launch.options().sanitizes; }
    Keeping keeping() const {
        return {hasMarks(), launch.options().observer && launch.options().observer->followsOutputs()};
    }
    /// Tells one instance of one view from all others.
    uint32_t serialOf(uint32_t instance) const { return view * work.instances + instance; }
};

/// A part of the whole run.
struct Progress {
    double from = 0;
    double to = 1;

    /// That of the items from `first` to `end`, of `count`.
    Progress part(uint64_t first, uint64_t end, uint64_t count) const {
        const double each = (to - from) / static_cast<double>(count);
        return {from + each * static_cast<double>(first), from + each * static_cast<double>(end)};
    }
};

struct Origin {
    uint32_t instance = 0;
    uint32_t id = 0;  ///< SV_PrimitiveID; a mesh shader's primitive has none, and this is its record in `attributes`
};

/// Primitives or patches, in the order in which they are drawn.
struct Batch {
    Records vertices;
    Records attributes;  ///< a mesh shader's primitive outputs
    uint32_t cornersEach = 0;
    std::vector<uint32_t> corners;  ///< records of `vertices`; each primitive's leading vertex is its first
    std::vector<Origin> origins;
    Progress progress;

    uint32_t size() const { return static_cast<uint32_t>(origins.size()); }
    uint32_t corner(uint32_t primitive, uint32_t index) const {
        return corners[size_t{primitive} * cornersEach + index];
    }
    void clearPrimitives() {
        corners.clear();
        origins.clear();
    }
};

/// The first stages of a pipeline.
class Source {
public:
    virtual ~Source() = default;
    virtual Error run(Progress progress) = 0;
};

/// A later one.
class Consumer {
public:
    virtual ~Consumer() = default;
    virtual Error take(const Batch& batch) = 0;
    virtual bool isRasterizer() const { return false; }
};

Expected<std::unique_ptr<Source>> makeVertexStage(const Pass& pass, scenario::StageCode vertex, Consumer& next);
/// `amplification` may be empty.
Expected<std::unique_ptr<Source>> makeMeshStages(const Pass& pass, scenario::StageCode amplification,
                                                 scenario::StageCode mesh, Consumer& next);
Expected<std::unique_ptr<Consumer>> makeTessellationStages(const Pass& pass, scenario::StageCode hull,
                                                           scenario::StageCode domain, Consumer& next);
Expected<std::unique_ptr<Consumer>> makeGeometryStage(const Pass& pass, scenario::StageCode geometry, Consumer& next);

/// Calls `work(worker, first, lanes)` for `count` invocations of `code`, a wave at a time.
Error forEachWave(Launch& launch, const Code& code, uint32_t count, Progress progress,
                  llvm::function_ref<void(Worker&, uint32_t, LaneMask)> work);

/// Runs the opcodes that all stages have, and refuses any other by name.
void runCommonCall(const Pass& pass, Wave& wave, const Call& call);

/// Gives each active lane `valueOf(lane)`.
template <class ValueOf>
void answer(Wave& wave, const Call& call, ValueOf valueOf) {
    for (const uint32_t lane : wave.active())
        wave.setWord(call.result, lane, valueOf(lane));
}

/// As `storeElement`, in a stage that feeds `next`. What steers the rasterizer is an output for the sanitizer, while a
/// varying is one only if the next stage lets it reach one.
void storeForNext(const Consumer& next, Wave& wave, const Call& call, const Layout& layout, Records& records,
                  const LaneRecords& which);

/// Reports an output of `code` that fixed-function hardware takes. If nothing wrote it, the shader's end is to blame.
void reportOutput(Worker& worker, Mark mark, const Code& code, const Invocation& invocation);

}  // namespace dxlens::cpu::graphics
