#include "core/cpu/launch.h"
#include "core/cpu/observer.h"
#include "core/devices/reference.h"

namespace dxlens::devices {
namespace {

/// Watches the blocks that hold edits.
class CoverageObserver final : public cpu::Observer {
public:
    CoverageObserver(const run::Program& program, bool stopsEarly) : program_(program), stopsEarly_(stopsEarly) {
        for (const run::PatchedPlace& place : program.edits)
            slots_.try_emplace(keyOf(place), slots_.size());
        hasRun_ = std::vector<std::atomic<bool>>(slots_.size());
    }

    void onBlock(cpu::Wave& wave, const dxil::Shader& shader, ir::BlockId block) override {
        const auto slot = slots_.find({&shader, block});
        // What a helper lane computes need not show anywhere.
        if (slot == slots_.end() || hasRun_[slot->second] || !wave.live() || hasRun_[slot->second].exchange(true))
            return;
        if (++runCount_ == slots_.size() && stopsEarly_)
            wave.launch().stop(wave.worker(), "all edits have run");
    }

    bool hasStopped() const { return stopsEarly_ && runCount_ == slots_.size(); }

    std::vector<run::PatchedPlace> edits() const {
        std::vector<run::PatchedPlace> places = program_.edits;
        for (run::PatchedPlace& place : places)
            place.hasRun = hasRun_[slots_.lookup(keyOf(place))];
        return places;
    }

private:
    using Key = std::pair<const dxil::Shader*, ir::BlockId>;

    Key keyOf(const run::PatchedPlace& place) const {
        const dxil::Shader& shader = *program_.shaders[place.shader];
        return {&shader, place.block ? place.block : shader.module[place.function].blocks.front()};
    }

    const run::Program& program_;
    bool stopsEarly_;
    llvm::DenseMap<Key, size_t> slots_;
    std::vector<std::atomic<bool>> hasRun_;
    std::atomic<size_t> runCount_ = 0;
};

}  // namespace

cpu::Options optionsFor(const run::RunRequest& request) {
    constexpr size_t kProgressSteps = 1000;
    cpu::Options options{.waveSize = request.waveSize,
                         .sanitizes = request.sanitizes,
                         .timeLimitSeconds = request.timeLimitSeconds,
                         .loggedRay = request.loggedRay};
    if (Progress* progress = request.progress) {
        options.onProgress = [progress](double part) {
            progress->total = kProgressSteps;
            progress->done = static_cast<size_t>(part * kProgressSteps);
            return !progress->isCancelled;
        };
    }
    return options;
}

Expected<run::RunResult> runWithCoverage(const run::Program& program, cpu::Options options, bool stopsEarly) {
    CoverageObserver observer(program, stopsEarly);
    if (!program.edits.empty())
        options.observer = &observer;
    Expected<run::RunResult> result = cpu::runProgram(program, options);
    if (!result && !observer.hasStopped())
        return result;
    run::RunResult covered = llvm::expectedToOptional(std::move(result)).value_or(run::RunResult());
    covered.edits = observer.edits();
    return covered;
}

}  // namespace dxlens::devices
