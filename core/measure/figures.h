#pragma once

#include "core/measure/measure.h"

// The numbers by which shaders are compared, sorted and limited.
namespace dxlens::measure {

/// Nothing where the code does not decide it, or the driver does not tell it.
using Value = std::optional<uint64_t>;

struct Figure {
    enum class Origin : uint8_t { Code, Kind, Driver };

    std::string name;  ///< its place in the JSON: "live_values", "kinds.texture" or "gpu.registers"
    std::string label;
    std::string meaning;
    Origin origin = Origin::Code;
    std::function<Value(const cost::Totals&, const chips::Executable&)> of;
    bool isMoreBetter = false;

    bool needsDriver() const { return origin == Origin::Driver; }
    /// The name without what is in front of its dot.
    std::string_view key() const { return std::string_view(name).substr(name.find('.') + 1); }
};

const std::vector<Figure>& allFigures();
/// Its position in `allFigures`. The part in front of a dot may be left out where no other figure has that name.
Expected<size_t> findFigure(std::string_view name);

/// One for each of `allFigures`.
using Values = std::vector<Value>;
Values valuesOf(const cost::Totals& totals, const chips::Executable& executable = {});
/// With the driver's figures of one of its GPUs, if it has any.
Values valuesOf(const Side& side, size_t gpu = 0);

/// Above 0 where the figure got worse. Nothing unless both are known.
std::optional<double> worsening(const Figure& figure, Value before, Value after);

/// "12", or "-".
std::string valueText(Value value);
/// "+12 (+5.0%)"; empty if they are equal.
std::string changeText(Value before, Value after);

/// "10 of 16 waves fit on a SIMD; 12 would with at most 120 registers, 24 fewer." Empty if the driver does not say.
std::string occupancySentence(const chips::Executable& executable);
/// Which driver the figures come from, and that it is not D3D12's.
std::string driverSentence(const chips::Compiled& compiled);
/// Sentences on its occupancy, its neighbours and whatever else bears on the figures.
std::vector<std::string> remarksOn(const GpuCost& gpu);
/// With its export, if it has one.
std::string titleOf(const chips::Executable& executable);

}  // namespace dxlens::measure
