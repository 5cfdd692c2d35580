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

/// Any two NaNs agree.
bool agree(scenario::Number left, scenario::Number right, double tolerance);

/// How the values of one output are read and compared. A mixed word has the type of the number that is expected of it;
/// where there is none, a tolerance has no meaning, so its bits must be equal.
class Yardstick {
public:
    Yardstick(const scenario::Scenario& scenario, const std::string& output);

    scenario::Number read(const scenario::Values& values, size_t index) const;
    /// Whether `values[index]` is near enough to `wanted`, which was read for the same place.
    bool accepts(const scenario::Values& values, size_t index, scenario::Number wanted) const;
    bool isNan(const scenario::Values& values, size_t index) const;

private:
    std::optional<scenario::Number> expectedAt(size_t index) const;
    bool hasType(const scenario::Values& values, size_t index) const;

    const scenario::Expectation* expectation_ = nullptr;
};

/// That of the scenario's expectation for the output, or else 0.
double toleranceFor(const scenario::Scenario& scenario, const std::string& output);

/// One for each output that misses the scenario's expectation. `steps` are those that the run was patched with.
std::vector<Difference> checkExpectations(const scenario::Scenario& scenario, const RunResult& result,
                                          std::span<const patch::Step> steps = {});
/// How many of an output's expected values, and its counter, `checkExpectations` examines.
size_t checkedCount(const scenario::Scenario& scenario, const Output& output, std::span<const patch::Step> steps = {});
/// Whether `view=N` leaves expected values unexamined, because they are those of other views.
bool skipsExpectedViews(const scenario::Scenario& scenario, const Output& output, std::span<const patch::Step> steps);
/// Whether the shaders left something there that a wrong patch could change: a new count, or a number that is not NaN
/// and is beyond the tolerance from the first contents.
bool isTelling(const scenario::Scenario& scenario, const Output& output);
/// One for each output in which the patched run differs from the original.
std::vector<Difference> compareRuns(const scenario::Scenario& scenario, const RunResult& original,
                                    const RunResult& patched, std::span<const patch::Step> steps = {});

/// "Out[3]", or "SV_Target0 at (4, 2).g".
std::string placeOf(const Output& output, size_t index);

/// An image of one channel that is black where two images of one size agree, and from grey to white elsewhere.
Output differenceImage(const Output& original, const Output& patched, const Counterparts& counterparts,
                       double tolerance);

}  // namespace dxlens::run
