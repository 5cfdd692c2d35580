#include "core/run/compare.h"

#include "core/scenario/builtin/patterns.h"

#include <algorithm>
#include <cmath>

namespace dxlens::run {
namespace {

/// What an output is compared with. `at` gives nothing for a value that is not checked.
struct Reference {
    size_t count = 0;
    std::function<std::optional<scenario::Number>(size_t)> at;
};

Difference wrongSize(const Output& output, size_t wanted) {
    return {output.name, text("the size of {}", output.name), counted(output.values.size(), "value"),
            text("{}", wanted)};
}

/// Exact, where doubles cannot tell large 64-bit integers apart.
template <class Integer>
double gapBetween(Integer left, Integer right) {
    return static_cast<double>(static_cast<uint64_t>(std::max(left, right)) -
                               static_cast<uint64_t>(std::min(left, right)));
}

/// Of the output's type and size.
scenario::Values firstContentsOf(const scenario::Scenario& scenario, const Output& output) {
    const auto* buffer = scenario.find<scenario::Buffer>(output.name);
    const auto* texture = scenario.find<scenario::Texture>(output.name);
    scenario::Values values{output.values.type, buffer    ? buffer->data.bytes
                                                : texture ? texelsOf(*texture).bytes
                                                          : ByteBuffer()};
    values.bytes.resize(output.values.bytes.size());
    for (size_t index = 0; output.name == scenario::kDepthTarget && index < values.size(); ++index)
        values.set(index, 1.0);
    return values;
}

struct ExpectedCounts {
    size_t examined = 0;
    size_t ofOtherViews = 0;
};

ExpectedCounts countExpected(const scenario::Scenario& scenario, const Output& output,
                             std::span<const patch::Step> steps) {
    const auto found = scenario.expectations.find(output.name);
    if (found == scenario.expectations.end())
        return {};
    const scenario::Expectation& expectation = found->second;
    ExpectedCounts counts{.examined = expectation.counter ? 1U : 0U};
    if (!std::isfinite(expectation.tolerance))
        return counts;
    const Counterparts counterparts(scenario, steps, output);
    for (size_t index = 0; index < std::min(output.values.size(), expectation.data.size()); ++index) {
        if (expectation.data[index])
            ++(counterparts.of(index) == index ? counts.examined : counts.ofOtherViews);
    }
    return counts;
}

void compareValues(const Output& output, const Reference& reference, const Yardstick& yardstick,
                   const Counterparts& counterparts, std::vector<Difference>& differences) {
    if (output.values.size() < reference.count) {
        differences.push_back(wrongSize(output, reference.count));
        return;
    }
    std::optional<Difference> difference;
    for (size_t index = 0; index < output.values.size(); ++index) {
        const size_t counterpart = counterparts.of(index);
        const std::optional<scenario::Number> wanted =
            counterpart < reference.count ? reference.at(counterpart) : std::nullopt;
        if (!wanted || yardstick.accepts(output.values, index, *wanted))
            continue;
        if (difference)
            ++difference->count;
        else
            difference = Difference{.output = output.name,
                                    .place = placeOf(output, index),
                                    .found = toText(yardstick.read(output.values, index), output.values.type),
                                    .wanted = toText(*wanted, output.values.type),
                                    .index = index};
    }
    if (difference)
        differences.push_back(std::move(*difference));
}

void compareCounters(const Output& output, std::optional<uint32_t> wanted, std::vector<Difference>& differences) {
    if (wanted && output.counter != wanted) {
        differences.push_back({output.name, text("the counter of {}", output.name),
                               output.counter ? text("{}", *output.counter) : "absent", text("{}", *wanted)});
    }
}

Difference absence(const std::string& name) {
    return {name, name, "absent", "written"};
}

}  // namespace

std::string placeOf(const Output& output, size_t index) {
    if (!output.image || index >= output.image->valuesInLayer() * output.image->layers)
        return text("{}[{}]", output.name, index);
    const ImageSize& size = *output.image;
    const size_t texel = index / size.channels;
    const std::string layer = size.layers > 1 ? text(" of layer {}", texel / size.width / size.height) : "";
    return text("{} at ({}, {}).{}{}", output.name, texel % size.width, texel / size.width % size.height,
                "rgba"[index % size.channels], layer);
}

std::string Difference::sentence() const {
    return text("{} is {}, not {}{}", place, found, wanted, count > 1 ? text(" ({} values differ)", count) : "");
}

Counterparts::Counterparts(const scenario::Scenario& scenario, std::span<const patch::Step> steps,
                           const Output& output) {
    const auto* draw = std::get_if<scenario::Draw>(&scenario.work);
    const std::optional<uint32_t> pin = patch::pinnedView(steps);
    if (draw && pin && *pin < draw->views && !scenario.resources.contains(output.name)) {
        viewValues_ = output.values.size() / draw->views;
        view_ = *pin;
    }
}

bool agree(scenario::Number left, scenario::Number right, double tolerance) {
    const double first = scenario::toDouble(left);
    const double second = scenario::toDouble(right);
    if (left == right || (std::isnan(first) && std::isnan(second)))
        return true;
    if (left.index() == right.index() && !std::holds_alternative<double>(left)) {
        return (std::holds_alternative<int64_t>(left)
                    ? gapBetween(std::get<int64_t>(left), std::get<int64_t>(right))
                    : gapBetween(std::get<uint64_t>(left), std::get<uint64_t>(right))) <= tolerance;
    }
    return std::abs(first - second) <= tolerance;
}

Yardstick::Yardstick(const scenario::Scenario& scenario, const std::string& output) {
    if (const auto found = scenario.expectations.find(output); found != scenario.expectations.end())
        expectation_ = &found->second;
}

std::optional<scenario::Number> Yardstick::expectedAt(size_t index) const {
    return expectation_ && index < expectation_->data.size() ? expectation_->data[index] : std::nullopt;
}

bool Yardstick::hasType(const scenario::Values& values, size_t index) const {
    return values.type != scenario::ScalarType::Mixed || expectedAt(index);
}

scenario::Number Yardstick::read(const scenario::Values& values, size_t index) const {
    const std::optional<scenario::Number> expected = expectedAt(index);
    return expected ? values.atLike(index, *expected) : values.at(index);
}

bool Yardstick::accepts(const scenario::Values& values, size_t index, scenario::Number wanted) const {
    const scenario::Number found = read(values, index);
    return hasType(values, index) ? agree(found, wanted, expectation_ ? expectation_->tolerance : 0) : found == wanted;
}

bool Yardstick::isNan(const scenario::Values& values, size_t index) const {
    if (hasType(values, index))
        return std::isnan(scenario::toDouble(read(values, index)));
    // Small negative integers have the bits of NaNs too, but of those only the one without a payload is computed.
    constexpr int64_t kNegativeNan = -0x400000;
    const int64_t integer = std::get<int64_t>(values.atLike(index, int64_t{-1}));
    return std::isnan(scenario::toDouble(values.atLike(index, 0.0))) && (integer > 0 || integer == kNegativeNan);
}

double toleranceFor(const scenario::Scenario& scenario, const std::string& output) {
    const auto found = scenario.expectations.find(output);
    return found == scenario.expectations.end() ? 0 : found->second.tolerance;
}

std::vector<Difference> checkExpectations(const scenario::Scenario& scenario, const RunResult& result,
                                          std::span<const patch::Step> steps) {
    std::vector<Difference> differences;
    for (const auto& [name, expectation] : scenario.expectations) {
        const Output* output = result.find(name);
        if (!output) {
            differences.push_back(absence(name));
            continue;
        }
        // An expected 0.1 means the nearest value of the output's type.
        scenario::Values rounded = scenario::Values::zeros(output->values.type, 1);
        const auto wantedAt = [&](size_t index) {
            const std::optional<scenario::Number>& wanted = expectation.data[index];
            return wanted && rounded.set(0, *wanted) ? rounded.atLike(0, *wanted) : wanted;
        };
        compareValues(*output, {expectation.data.size(), wantedAt}, Yardstick(scenario, name),
                      Counterparts(scenario, steps, *output), differences);
        compareCounters(*output, expectation.counter, differences);
    }
    return differences;
}

size_t checkedCount(const scenario::Scenario& scenario, const Output& output, std::span<const patch::Step> steps) {
    return countExpected(scenario, output, steps).examined;
}

bool skipsExpectedViews(const scenario::Scenario& scenario, const Output& output, std::span<const patch::Step> steps) {
    return countExpected(scenario, output, steps).ofOtherViews > 0;
}

bool isTelling(const scenario::Scenario& scenario, const Output& output) {
    if (!output.hasChanged)
        return false;
    if (const auto* buffer = scenario.find<scenario::Buffer>(output.name); buffer && buffer->counter != output.counter)
        return true;
    const scenario::Values first = firstContentsOf(scenario, output);
    const Yardstick yardstick(scenario, output.name);
    for (size_t index = 0; index < output.values.size(); ++index) {
        if (!yardstick.accepts(output.values, index, yardstick.read(first, index)) &&
            !yardstick.isNan(output.values, index))
            return true;
    }
    return false;
}

std::vector<Difference> compareRuns(const scenario::Scenario& scenario, const RunResult& original,
                                    const RunResult& patched, std::span<const patch::Step> steps) {
    std::vector<Difference> differences;
    for (const Output& before : original.outputs) {
        const Output* after = patched.find(before.name);
        if (!after) {
            differences.push_back(absence(before.name));
            continue;
        }
        const Counterparts counterparts(scenario, steps, *after);
        if (before.values.size() != after->values.size()) {
            differences.push_back(wrongSize(*after, before.values.size()));
        } else if (counterparts.areRearranged() || before.values != after->values) {
            const Yardstick yardstick(scenario, before.name);
            const auto originalAt = [&](size_t index) { return yardstick.read(before.values, index); };
            compareValues(*after, {before.values.size(), originalAt}, yardstick, counterparts, differences);
        }
        compareCounters(*after, before.counter, differences);
    }
    for (const Output& after : patched.outputs) {
        if (after.hasChanged && !original.find(after.name))
            differences.push_back({after.name, after.name, "written", "absent"});
    }
    return differences;
}

Output differenceImage(const Output& original, const Output& patched, const Counterparts& counterparts,
                       double tolerance) {
    constexpr double kFaintest = 0.4;
    ImageSize size = *patched.image;
    const uint32_t channels = std::exchange(size.channels, 1);
    const double scale = patched.values.type == scenario::ScalarType::U8 ? 1.0 / 255 : 1;
    Output image{.name = patched.name,
                 .values = scenario::Values::zeros(scenario::ScalarType::F32, size.valuesInLayer() * size.layers),
                 .image = size};
    for (size_t index = 0; index < image.values.size() * channels; ++index) {
        const scenario::Number before = original.values.at(counterparts.of(index));
        const scenario::Number after = patched.values.at(index);
        if (agree(before, after, tolerance))
            continue;
        const double brightness =
            std::fmin(kFaintest + scale * std::abs(scenario::toDouble(before) - scenario::toDouble(after)), 1);
        image.values.set(index / channels, std::max(brightness, scenario::toDouble(image.values.at(index / channels))));
    }
    return image;
}

}  // namespace dxlens::run
