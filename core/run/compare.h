#pragma once

#include "core/patch/driver.h"
#include "core/run/result.h"

namespace dxlens::run {

/// Where one output is not what it should be.
struct Difference {
    std::string output;
    std::string place;  ///< of the first value that differs: "Out[3]", or "SV_Target0 at (4, 2).g"
    std::string found;
    std::string wanted;
    size_t count = 1;  ///< of all its values that differ
    std::optional<size_t> index;

    /// "Out[3] is 5, not 4 (2 values differ)".
    std::string sentence() const;
    friend bool operator==(const Difference&, const Difference&) = default;
};

/// After `view=N` every view must show what view N showed before. This says where a value of a patched run's output
/// finds its counterpart in the original's.
class Counterparts {
public:
    Counterparts(const scenario::Scenario& scenario, std::span<const patch::Step> steps, const Output& output);

    bool areRearranged() const { return viewValues_ != 0; }
    size_t of(size_t index) const { return areRearranged() ? view_ * viewValues_ + index % viewValues_ : index; }

private:
    size_t viewValues_ = 0;
    uint32_t view_ = 0;
};

/// Any two NaNs agree. Among mixed words, 1 and 1.0 do not.
bool agree(scenario::Number left, scenario::Number right, double tolerance,
           scenario::ScalarType type = scenario::ScalarType::F32);
/// That of the scenario's expectation for the output, or else 0.
double toleranceFor(const scenario::Scenario& scenario, const std::string& output);

/// One for each output that misses the scenario's expectation. `steps` are those that the run was patched with.
std::vector<Difference> checkExpectations(const scenario::Scenario& scenario, const RunResult& result,
                                          std::span<const patch::Step> steps = {});
/// How many of an output's values, and its counter, `checkExpectations` holds to anything.
size_t checkedCount(const scenario::Scenario& scenario, const Output& output, std::span<const patch::Step> steps = {});
/// Whether the shaders left something there that a wrong patch could change: a new count, or a number that is not NaN
/// and is beyond the tolerance from the first contents.
bool isTelling(const scenario::Scenario& scenario, const Output& output);
/// One for each output in which the patched run differs from the original.
std::vector<Difference> compareRuns(const scenario::Scenario& scenario, const RunResult& original,
                                    const RunResult& patched, std::span<const patch::Step> steps = {});

/// An image of one channel that is black where two images of one size agree, and from grey to white elsewhere.
Output differenceImage(const Output& original, const Output& patched, const Counterparts& counterparts,
                       double tolerance);

}  // namespace dxlens::run
