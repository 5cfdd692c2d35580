#pragma once

#include "core/cpu/device.h"
#include "core/cpu/resources.h"
#include "core/cpu/wave.h"

#include <chrono>
#include <mutex>
#include <set>

namespace dxlens::cpu {

class FaultLog;

inline constexpr uint32_t kMaxWorkers = 255;

/// One thread of a run. It lasts for the whole run, so waves may be kept from one `forEach` to the next.
class Worker {
public:
    Worker(Launch& launch, uint32_t index);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    Launch& launch() const { return launch_; }
    uint32_t index() const { return index_; }

    /// A marked value has reached a sink outside any wave, such as the rasterizer or a colour target. `stage` and
    /// `invocation` are those that it reached. Nothing happens for the mark 0, or in a run that is not sanitized.
    void report(Mark mark, Sink sink, const Code& stage, const Invocation& invocation);
    /// As `Wave::raise`, for an instruction that ran earlier; `site` is its `Wave::siteNumber`.
    void raise(run::FaultKind kind, uint32_t site, const Invocation& invocation,
               llvm::function_ref<std::string()> message);

    // For the interpreter's own use

    FaultLog& faults() const { return *faults_; }
    /// Orders what happens as one thread would see it: the number of the `forEach`, and the item.
    std::pair<uint32_t, uint64_t> position;
    uint32_t groupsRun = 0;

private:
    Launch& launch_;
    uint32_t index_;
    std::unique_ptr<FaultLog> faults_;
};

/// One run of a program: its resources, its code and its threads.
class Launch {
public:
    Launch(const run::Program& program, Options options);
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    ~Launch();

    const run::Program& program() const { return program_; }
    const Options& options() const { return options_; }
    Resources& resources() { return resources_; }

    /// The code lasts as long as the launch. Not while waves run. It fails for whatever cannot be run, by name.
    Expected<const Code*> compile(scenario::StageCode stage, const CompileOptions& options = {});

    /// Makes the host that runs one wave's ray queries, in any stage.
    std::function<std::unique_ptr<Host>(Wave&)> makeQueryHost;

    uint32_t workerCount() const { return static_cast<uint32_t>(workers_.size()); }
    /// Calls `work` for items 0 to `count` - 1 on all workers, each of which takes its items in ascending order. UAVs,
    /// counters and faults end up as if one thread had done all in that order: if two workers meet in a word where the
    /// order matters, this fails, and `runProgram` starts over with one. So just pass its error on. It also fails after
    /// `stop`, at the time limit and when the run is cancelled. Not nested.
    Error forEach(uint64_t count, llvm::function_ref<void(Worker&, uint64_t)> work);
    /// The next `forEach` is this part of the whole run, for showing progress. By default it is all.
    void setProgressSpan(double from, double to) { progressSpan_ = {from, to}; }

    /// From any thread. Of several errors, that of the earliest item counts.
    void stop(const Worker& worker, std::string message);
    /// Long loops of a host should look at this.
    bool isStopped() const { return isStopped_.load(std::memory_order_relaxed); }
    /// From any thread: a sentence that qualifies the verdict.
    void addCaveat(std::string sentence);
    /// The same for a clause on what D3D12 leaves undefined. It points to the sanitizer, unless that is on.
    void addUndefinedCaveat(std::string_view clause) {
        addCaveat(text("{}{}.", clause, options().sanitizes ? "" : ", and --sanitize says where"));
    }

    /// Adds the device's name, the time, the notes, the faults and the resources to the targets in `result`.
    run::RunResult finish(run::RunResult result = {});

    // For the interpreter's own use

    /// Shows progress, and stops the run if it is cancelled. False past the time limit.
    bool keepTime(const Worker& worker);
    /// "the run was stopped after 60 seconds".
    std::string timeLimitMessage() const;
    void restartOnOneThread();
    /// Counts the calls of `forEach`, from 1.
    uint32_t phase() const { return phase_; }
    bool needsOneThread() const { return needsOneThread_; }
    /// Whether the current `forEach` has several workers.
    bool isParallel() const { return isParallel_; }
    /// The code and the step that a site number names.
    std::pair<const Code*, uint32_t> stepAt(uint32_t site) const;
    dxil::SourceLine sourceOf(Site site);
    /// "blur.hlsl:12", or the file of the shader and the function where there is no debug information.
    std::string placeOf(Site site);

private:
    using Clock = std::chrono::steady_clock;

    void workOn(Worker& worker, uint64_t count, llvm::function_ref<void(Worker&, uint64_t)> work);

    const run::Program& program_;
    Options options_;
    Resources resources_;
    std::deque<Code> codes_;
    std::deque<Worker> workers_;
    Clock::time_point began_ = Clock::now();
    Clock::duration busy_{};

    uint32_t phase_ = 0;
    uint64_t itemCount_ = 0;
    bool isParallel_ = false;
    std::pair<double, double> progressSpan_ = {0, 1};
    std::atomic<uint64_t> nextItem_ = 0;
    std::atomic<bool> isStopped_ = false;
    std::atomic<bool> needsOneThread_ = false;
    std::atomic<Clock::rep> nextProgress_ = 0;

    mutable std::mutex lock_;  ///< for all below
    std::optional<std::pair<uint64_t, std::string>> error_;
    std::set<std::string> caveats_;
    std::map<const dxil::Shader*, std::shared_ptr<const dxil::SourceMap>> sources_;
};

/// One `Item` for each worker, made when that worker first asks for it.
template <class Item>
class PerWorker {
public:
    explicit PerWorker(const Launch& launch) : items_(launch.workerCount()) {}

    template <class... Arguments>
    Item& get(const Worker& worker, Arguments&&... arguments) {
        std::unique_ptr<Item>& item = items_[worker.index()];
        if (!item)
            item = std::make_unique<Item>(std::forward<Arguments>(arguments)...);
        return *item;
    }

private:
    std::vector<std::unique_ptr<Item>> items_;
};

}  // namespace dxlens::cpu
