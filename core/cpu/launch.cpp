#include "core/cpu/launch.h"

#include "core/cpu/decode/decoder.h"
#include "core/cpu/fault_log.h"
#include "core/dxil/debug_module.h"
#include "core/support/files.h"

#include "core/run/runner.h"
#include <cmath>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace dxlens::cpu {

Worker::Worker(Launch& launch, uint32_t index)
    : launch_(launch), index_(index), faults_(std::make_unique<FaultLog>(*this)) {}

Worker::~Worker() = default;

void Worker::report(Mark mark, Sink sink, const Code& stage, const Invocation& invocation) {
    if (siteOf(mark) != 0)
        faults_->addMarked(mark, sink, stage, invocation);
}

void Worker::raise(run::FaultKind kind, uint32_t site, const Invocation& invocation,
                   llvm::function_ref<std::string()> message) {
    if (launch_.options().sanitizes)
        faults_->add(kind, site, invocation, message);
}

Launch::Launch(const run::Program& program, Options options)
    : program_(program), options_(std::move(options)), resources_(program.scenario, options_.sanitizes) {
    const uint32_t cores = llvm::hardware_concurrency().compute_thread_count();
    for (uint32_t index = 0; index < std::min(options_.threads != 0 ? options_.threads : cores, kMaxWorkers); ++index)
        workers_.emplace_back(*this, index);
}

Launch::~Launch() = default;

Expected<const Code*> Launch::compile(scenario::StageCode stage, const CompileOptions& options) {
    DXLENS_ASSIGN(Code code, within(fileName(stage.shader->path), decode::decode(*this, stage, options)));
    code.firstSite = codes_.empty() ? 1 : codes_.back().firstSite + static_cast<uint32_t>(codes_.back().steps.size());
    return &codes_.emplace_back(std::move(code));
}

void Launch::workOn(Worker& worker, uint64_t count, llvm::function_ref<void(Worker&, uint64_t)> work) {
    // Neighbours go to one worker, so that two seldom write the same line of the cache.
    const uint64_t chunk = std::clamp<uint64_t>(count / (size_t{16} * workers_.size()), 1, 16);
    for (uint64_t first = nextItem_.fetch_add(chunk); first < count; first = nextItem_.fetch_add(chunk)) {
        for (uint64_t item = first; item < std::min(count, first + chunk) && !isStopped(); ++item) {
            worker.position = {phase_, item};
            work(worker, item);
        }
        if (!keepTime(worker))
            stop(worker, text("{}; allow more time with --timeout, or run less", timeLimitMessage()));
        if (isStopped())
            return;
    }
}

Error Launch::forEach(uint64_t count, llvm::function_ref<void(Worker&, uint64_t)> work) {
    // Shaders that trace rays or call each other nest on the worker's stack.
    constexpr unsigned kStackBytes = 16 << 20;
    const Clock::time_point start = Clock::now();
    ++phase_;
    itemCount_ = count;
    nextItem_ = 0;
    const size_t used = std::min<uint64_t>(count, workers_.size());
    isParallel_ = used > 1;
    std::vector<llvm::thread> threads;
    for (size_t index = 1; index < used; ++index)
        threads.emplace_back(std::optional(kStackBytes), [&, index] { workOn(workers_[index], count, work); });
    workOn(workers_.front(), count, work);
    for (llvm::thread& thread : threads)
        thread.join();
    busy_ += Clock::now() - start;
    return isStopped() ? failure("{}", error_ ? error_->second : "the run starts again") : Error::success();
}

void Launch::stop(const Worker& worker, std::string message) {
    const std::scoped_lock guard(lock_);
    if (!error_ || worker.position.second < error_->first)
        error_ = {worker.position.second, std::move(message)};
    isStopped_ = true;
}

void Launch::restartOnOneThread() {
    needsOneThread_ = true;
    isStopped_ = true;
}

bool Launch::keepTime(const Worker& worker) {
    constexpr Clock::duration kBetweenReports = std::chrono::milliseconds(100);
    const Clock::duration elapsed = Clock::now() - began_;
    if (options_.onProgress && elapsed.count() >= nextProgress_) {
        bool goesOn = true;
        if (const std::unique_lock guard(lock_, std::try_to_lock); guard) {
            nextProgress_ = (elapsed + kBetweenReports).count();
            const double part = static_cast<double>(worker.position.second) / static_cast<double>(itemCount_);
            goesOn = options_.onProgress(std::lerp(progressSpan_.first, progressSpan_.second, part));
        }
        if (!goesOn)
            stop(worker, "the run was cancelled");
    }
    return isStopped() || elapsed < std::chrono::seconds(options_.timeLimitSeconds);
}

std::string Launch::timeLimitMessage() const {
    return text("the run was stopped after {}", counted(options_.timeLimitSeconds, "second"));
}

void Launch::addCaveat(std::string sentence) {
    const std::scoped_lock guard(lock_);
    caveats_.insert(std::move(sentence));
}

std::pair<const Code*, uint32_t> Launch::stepAt(uint32_t site) const {
    const Code& code = *std::prev(std::ranges::upper_bound(codes_, site, {}, &Code::firstSite));
    return {&code, site - code.firstSite};
}

dxil::SourceLine Launch::sourceOf(Site site) {
    const std::scoped_lock guard(lock_);
    std::shared_ptr<const dxil::SourceMap>& sources = sources_[site.shader];
    if (!sources)
        sources = std::make_shared<const dxil::SourceMap>(dxil::findSources(*site.shader));
    // What the compiler made up, such as a phi, has no line, and takes that of the next instruction that has one.
    const ir::Module& module = site.shader->module;
    for (ir::ValueId id = site.instruction; id && module[id].isInstruction(); id = module.next(id))
        if (dxil::SourceLine line = dxil::sourceLineOf(*sources, id))
            return line;
    return {};
}

std::string Launch::placeOf(Site site) {
    if (const dxil::SourceLine line = sourceOf(site))
        return text("{}:{}", line.file, line.line);
    const ir::Module& module = site.shader->module;
    const ir::FunctionId function = module.functionOf(site.instruction);
    return text("{}{}{}", fileName(site.shader->path), function ? ", function " : "",
                function ? dxil::unmangled(module.nameOf(function)) : "");
}

run::RunResult Launch::finish(run::RunResult result) {
    result.device = run::kReferenceDevice;
    result.milliseconds = std::chrono::duration<double, std::milli>(busy_).count();
    result.caveats.assign(caveats_.begin(), caveats_.end());
    if (options_.sanitizes) {
        std::vector<const FaultLog*> logs;
        for (const Worker& worker : workers_)
            logs.push_back(&worker.faults());
        result.faults = FaultLog::merge(*this, logs);
    }
    if (!options_.focus)
        program_.addResources(resources_.takeOutputs(), result);
    return result;
}

}  // namespace dxlens::cpu
