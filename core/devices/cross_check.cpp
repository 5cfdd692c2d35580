#include "core/devices/reference.h"
#include "core/devices/rounding.h"
#include "core/run/side_effects.h"

#include <cmath>

namespace dxlens::devices {
namespace {

using run::Output;
using run::RunResult;

/// The runs that show how far rounding moves each value. One more is held to them, as the device is.
constexpr uint32_t kRoundedRuns = 3;
/// A few runs do not reach the ends of a value's range.
constexpr double kMargin = 4;

/// The values of one output of the reference device, and how far from them a device may be.
class Envelope {
public:
    Envelope(const scenario::Scenario& scenario, const Output& exact)
        : exact_(exact), yardstick_(scenario, exact.name), tolerance_(run::toleranceFor(scenario, exact.name)) {}

    void widen(const Output& rounded) {
        reach_.resize(exact_.values.size());
        isUnbounded_.resize(reach_.size());
        for (size_t index = 0; index < reach_.size(); ++index) {
            if (const double gap = gapAt(rounded, index); std::isfinite(gap))
                reach_[index] = std::max(reach_[index], gap);
            else
                isUnbounded_[index] = true;
        }
    }

    struct Outcome {
        size_t rounded = 0;
        size_t unbounded = 0;
        std::vector<size_t> outside;
    };
    Outcome judge(const Output& found) const {
        Outcome outcome;
        if (found.values == exact_.values)
            return outcome;
        for (size_t index = 0; index < exact_.values.size(); ++index) {
            const double gap = gapAt(found, index);
            if (gap <= tolerance_ + (reach_.empty() ? 0 : kMargin * reach_[index] + lastPlaceAt(index)))
                outcome.rounded += gap > 0 ? 1 : 0;
            else if (!reach_.empty() && isUnbounded_[index])
                ++outcome.unbounded;
            else
                outcome.outside.push_back(index);
        }
        return outcome;
    }

    run::Difference describe(const Output& found, std::span<const size_t> outside) const {
        const auto textOf = [&](const Output& output) {
            return toText(yardstick_.read(output.values, outside[0]), output.values.type);
        };
        return {found.name, placeOf(found, outside[0]), textOf(found), textOf(exact_), outside.size(), outside[0]};
    }

private:
    double gapAt(const Output& other, size_t index) const {
        const scenario::Number own = yardstick_.read(exact_.values, index);
        const scenario::Number theirs = yardstick_.read(other.values, index);
        if (run::agree(own, theirs, 0))
            return 0;
        // Large integers can differ and still be one double.
        const double gap = std::abs(scenario::toDouble(own) - scenario::toDouble(theirs));
        return std::isnan(gap) ? HUGE_VAL : gap == 0 ? 1 : gap;
    }

    /// What the conversion to the output's format may add.
    double lastPlaceAt(size_t index) const {
        const scenario::Number own = yardstick_.read(exact_.values, index);
        if (exact_.image && exact_.values.type == scenario::ScalarType::U8)
            return 1;
        const double magnitude = std::holds_alternative<double>(own) ? std::abs(std::get<double>(own)) : 0;
        const uint32_t bytes = bytesOf(exact_.values.type);
        // A GPU may flush the denormals of floats.
        return !std::isfinite(magnitude) ? 0
               : bytes == 2              ? magnitude * 0x1p-10
               : bytes == 4              ? magnitude * 0x1p-21 + 0x1p-126
                                         : magnitude * 0x1p-50;
    }

    const Output& exact_;
    run::Yardstick yardstick_;
    double tolerance_;
    std::vector<double> reach_;
    std::vector<bool> isUnbounded_;  ///< rounding can make it NaN or infinite, or end that
};

std::string suspectOf(const run::Program& program, cpu::Options options, const RunResult& result,
                      const RunResult& reference) {
    options.sanitizes = true;
    const std::optional<RunResult> sanitized = llvm::expectedToOptional(cpu::runProgram(program, options));
    if (sanitized && !sanitized->faults->empty()) {
        const run::Fault& fault = sanitized->faults->front();
        return text("Suspect the shader, which has a fault ({}) at {}; --sanitize explains it.", nameOf(fault.kind),
                    fault.place());
    }
    const bool isDeviceWrong = !run::checkExpectations(program.scenario, result).empty();
    if (isDeviceWrong != !run::checkExpectations(program.scenario, reference).empty())
        return text("Suspect {}, since only the other side gives the expected values.",
                    isDeviceWrong ? "the Vulkan side, which is dxlens's translation or the driver"
                                  : "the reference device");
    if (run::sideEffectsOf(program.shaders) == run::SideEffects::Atomics)
        return "Suspect the order of atomics, which D3D leaves open.";
    if (llvm::any_of(program.shaders,
                     [](const dxil::ShaderPtr& shader) { return shader->has(dxil::ShaderFlag::WaveOps); }))
        return "Suspect the wave operations first: D3D leaves open which threads share a wave.";
    return "Suspect the Vulkan side, which is dxlens's translation or the driver; another GPU tells which.";
}

/// A shader that asks for a wave size keeps it.
uint32_t waveSizeFor(const run::Program& program, uint32_t ofDevice) {
    for (const dxil::ShaderPtr& shader : program.shaders)
        for (const dxil::EntryPoint& entry : shader->entries)
            if (entry.waveSize.min != 0)
                return 0;
    return ofDevice;
}

}  // namespace

Expected<run::CrossCheck> crossCheck(const run::Program& program, const run::RunRequest& request,
                                     const RunResult& result, uint32_t waveSize) {
    cpu::Options options = optionsFor(request);
    options.waveSize = waveSizeFor(program, waveSize);
    run::CrossCheck check;
    DXLENS_ASSIGN(check.reference, cpu::runProgram(program, options));

    std::vector<RunResult> rounded;
    for (const Output& exact : check.reference.outputs) {
        const Output* found = result.find(exact.name);
        if (!found || found->values.size() != exact.values.size())
            return failure("the two devices give {} different sizes; please report that with the scenario", exact.name);
        if (!exact.hasChanged && !found->hasChanged)
            continue;
        check.compared += exact.values.size();
        if (found->counter != exact.counter)
            check.differences.push_back({exact.name, text("the counter of {}", exact.name),
                                         text("{}", found->counter.value_or(0)),
                                         text("{}", exact.counter.value_or(0))});
        Envelope envelope(program.scenario, exact);
        Envelope::Outcome outcome = envelope.judge(*found);
        size_t jumps = 0;
        if (!outcome.outside.empty()) {
            while (rounded.size() <= kRoundedRuns) {
                Rounding rounding(static_cast<uint32_t>(rounded.size()));
                cpu::Options inexact = options;
                inexact.observer = &rounding;
                DXLENS_ASSIGN(rounded.emplace_back(), cpu::runProgram(program, inexact));
            }
            for (const RunResult& sample : llvm::drop_end(rounded))
                envelope.widen(*sample.find(exact.name));
            outcome = envelope.judge(*found);
            jumps = envelope.judge(*rounded.back().find(exact.name)).outside.size();
        }
        check.rounded += outcome.rounded;
        check.unsteady += outcome.unbounded;
        if (outcome.outside.size() <= 2 * jumps)
            check.unsteady += outcome.outside.size();
        else
            check.differences.push_back(envelope.describe(*found, outcome.outside));
    }
    if (!check.differences.empty())
        check.suspect = suspectOf(program, options, result, check.reference);
    return check;
}

}  // namespace dxlens::devices
