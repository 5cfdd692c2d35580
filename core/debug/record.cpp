// Finds the target among the invocations of a run.
#include "core/cpu/group.h"
#include "core/cpu/launch.h"
#include "core/cpu/numbers.h"
#include "core/debug/isolation.h"
#include "core/debug/recording.h"

#include <cmath>
#include <list>

namespace dxlens::debug {
namespace {

using dxil::Stage;

scenario::Extent wholeNumbersOf(const Target& target) {
    scenario::Extent numbers{};
    std::ranges::transform(target.at, numbers.begin(), [](double number) { return static_cast<uint32_t>(number); });
    return numbers;
}

class Recorder final : public cpu::Observer {
public:
    Recorder(const run::Program& program, const Target& target)
        : program_(program), target_(target), at_(wholeNumbersOf(target)) {}

    bool watchesInstructions(Stage stage) const override {
        return stage == target_.stage || isLauncher(stage) ||
               (dxil::isRayTracing(stage) && dxil::isRayTracing(target_.stage));
    }
    bool followsOutputs() const override { return true; }

    void onStart(cpu::Wave& wave) override {
        if (!wave.code().announcesInstructions || isLauncher(wave.code().stage.entry->stage))
            return;
        if (target_.stage == Stage::Domain)
            return beginIfNearer(wave);
        if (wave.group() && candidates_.empty() && isTargetGroup(wave)) {
            candidates_.push_back({{at_, wave.invocations[0].serial}, Recording(target_, program_.shaders)});
            group_ = wave.group()->order().group;
        }
        for (const uint32_t lane : wave.started().without(wave.helpers()))
            if (Candidate* candidate = candidateFor(wave, wave.invocations[lane]))
                candidate->recording.begin(wave, lane);
    }

    void onEnd(cpu::Wave& wave) override {
        for (Candidate& candidate : candidates_) {
            if (!candidate.recording.isIn(wave))
                continue;
            candidate.recording.end();
            const bool hasMore = target_.stage == Stage::Pixel || target_.stage == Stage::Domain ||
                                 dxil::isRayTracing(target_.stage) ||
                                 (target_.stage == Stage::Hull && !wave.code().isPatchPhase);
            if (!hasMore)
                stop(wave);
        }
    }

    void onInstruction(cpu::Wave& wave, cpu::Site /*site*/, const cpu::Operand& /*result*/) override {
        if (isLauncher(wave.code().stage.entry->stage))
            return payloads_.addStores(wave);
        for (Candidate& candidate : candidates_) {
            Recording& recording = candidate.recording;
            if (wave.group() && wave.group()->order().group == group_)
                recording.addGroupStores(wave);
            if (recording.isIn(wave) && wave.active().has(recording.lane())) {
                if (const Link* writer = payloads_.find(wave, recording.lane()))
                    recording.addLink(*writer);
                recording.addInstruction(wave);
            }
            if (recording.isFull())
                stop(wave);
        }
    }

    void onInput(cpu::Wave& wave, uint32_t lane, const cpu::Handover& from) override {
        if (Recording* recording = recordingIn(wave, lane))
            recording->addInput(from);
    }
    void onOutput(cpu::Wave& wave, uint32_t lane, uint32_t record, uint32_t word) override {
        if (Recording* recording = recordingIn(wave, lane))
            recording->addOutput(record | (wave.code().isPatchPhase ? kPatchRecord : 0), word);
    }
    void onWrite(cpu::Wave& wave, uint32_t lane, std::string_view resource, size_t first, size_t count) override {
        if (Recording* recording = recordingIn(wave, lane))
            recording->addWrite(resource, first, count);
    }

    void onPayload(std::span<const uint8_t> from, std::span<const uint8_t> to) override {
        payloads_.handOver(from, to);
    }

    void onFragment(const cpu::Invocation& invocation) override {
        const auto written = std::ranges::find(candidates_, invocation, &Candidate::invocation);
        if (target_.stage == Stage::Pixel && written != candidates_.end()) {
            candidates_.erase(candidates_.begin(), written);
            hasStayed_ = true;
        }
    }

    bool hasStopped() const { return hasStopped_; }

    std::optional<Trace> take() {
        if (candidates_.empty() || candidates_.front().recording.trace.activations.empty())
            return std::nullopt;
        Candidate& found = hasStayed_ ? candidates_.front() : candidates_.back();
        Trace trace = std::move(found.recording.trace);
        trace.target = {target_.stage, numbersOf(target_.stage, found.invocation), found.invocation.serial,
                        target_.fragment};
        if (fragmentCount_ > 1)
            trace.notes.push_back(
                text("This is fragment {} of the {} that were shaded in this pixel. A fault may be in "
                     "another; put #{} behind the coordinates for that.",
                     found.fragment, fragmentCount_, found.fragment == 1 ? 2 : 1));
        if (target_.stage == Stage::Pixel && target_.fragment == 0 && !hasStayed_ && !hasStopped_)
            trace.notes.emplace_back("No fragment stays in this pixel; this is the last one that was shaded.");
        trace.isComplete = trace.events.size() < kMaxEvents;
        if (!trace.isComplete)
            trace.notes.push_back(text("The trace ends after {} instructions, before the shader does.", kMaxEvents));
        return trace;
    }

private:
    struct Candidate {
        cpu::Invocation invocation;
        Recording recording;
        uint32_t fragment = 0;
    };

    bool isLauncher(Stage stage) const { return stage == Stage::Amplification && target_.stage == Stage::Mesh; }

    bool hasSerial(const cpu::Invocation& invocation) const {
        return target_.serial.value_or(invocation.serial) == invocation.serial;
    }

    bool isTargetGroup(const cpu::Wave& wave) const {
        const auto [x, y, z] = wave.group()->threads();
        return wave.group()->id() == scenario::Extent{at_[0] / x, at_[1] / y, at_[2] / z} &&
               hasSerial(wave.invocations[0]);
    }

    Candidate* candidateFor(const cpu::Wave& wave, const cpu::Invocation& invocation) {
        if (!hasSerial(invocation) || (wave.code().isPatchPhase ? invocation.at[0] != at_[0] : invocation.at != at_))
            return nullptr;
        if (target_.stage == Stage::Pixel && ++fragmentCount_ != target_.fragment && target_.fragment != 0)
            return nullptr;
        if (candidates_.empty() || target_.stage == Stage::Pixel) {
            // A control point that the patch does not have is not found by way of its constants.
            if (wave.code().isPatchPhase && at_[1] != 0)
                return nullptr;
            return &candidates_.emplace_back(
                Candidate{invocation, Recording(target_, program_.shaders), fragmentCount_});
        }
        Candidate& first = candidates_.front();
        const bool goesOn =
            dxil::isRayTracing(target_.stage) || wave.code().isPatchPhase || first.recording.trace.activations.empty();
        return goesOn && first.invocation.serial == invocation.serial ? &first : nullptr;
    }

    void beginIfNearer(cpu::Wave& wave) {
        std::optional<uint32_t> nearest;
        for (const uint32_t lane : wave.started()) {
            const cpu::Invocation& invocation = wave.invocations[lane];
            const double distance = std::hypot(cpu::asFloat(invocation.at[1]) - target_.at[1],
                                               cpu::asFloat(invocation.at[2]) - target_.at[2]);
            if (invocation.at[0] == at_[0] && hasSerial(invocation) && distance < distance_)
                std::tie(nearest, distance_) = std::pair(lane, distance);
        }
        if (nearest) {
            candidates_.clear();
            candidates_.emplace_back(Candidate{wave.invocations[*nearest], Recording(target_, program_.shaders)})
                .recording.begin(wave, *nearest);
        } else if (!candidates_.empty() && wave.invocations[0].at[0] != at_[0]) {
            stop(wave);
        }
    }

    Recording* recordingIn(const cpu::Wave& wave, uint32_t lane) {
        for (Candidate& candidate : candidates_)
            if (candidate.recording.isIn(wave) && candidate.recording.lane() == lane)
                return &candidate.recording;
        return nullptr;
    }

    void stop(cpu::Wave& wave) {
        hasStopped_ = true;
        wave.launch().stop(wave.worker(), "the trace is complete");
    }

    const run::Program& program_;
    const Target& target_;
    scenario::Extent at_;
    std::list<Candidate> candidates_;  ///< a pixel has one for each fragment since the last that stayed
    PayloadWriters payloads_;
    uint32_t group_ = 0;
    double distance_ = HUGE_VAL;
    bool hasStayed_ = false;
    uint32_t fragmentCount_ = 0;
    bool hasStopped_ = false;
};

}  // namespace

Expected<Trace> record(const run::Program& program, const Target& target, cpu::Options options) {
    if (!scenario::findStage(program.shaders, target.stage))
        return failure("it has no {} shader", dxil::nameOf(target.stage));
    Recorder recorder(program, target);
    options.observer = &recorder;
    options.threads = 1;
    if (canRunAlone(program, target.stage, wholeNumbersOf(target)))
        options.focus = wholeNumbersOf(target);
    if (dxil::isRayTracing(target.stage))
        options.loggedRay = wholeNumbersOf(target);
    Expected<run::RunResult> result = cpu::runProgram(program, options);
    std::optional<Trace> trace = recorder.take();
    if (!trace)
        return result ? failure("it never runs {}{}", target.label(),
                                target.stage == Stage::Pixel ? ", since nothing covers that pixel" : "")
                      : result.takeError();
    if (result) {
        for (const auto [activation, visit] : llvm::zip(trace->activations, result->visits))
            activation.record = visit.record.label();
    } else if (const std::string message = messageOf(result.takeError()); !recorder.hasStopped()) {
        trace->isComplete = false;
        trace->notes.push_back(text("The trace may be incomplete: {}.", message));
    }
    return std::move(*trace);
}

}  // namespace dxlens::debug
