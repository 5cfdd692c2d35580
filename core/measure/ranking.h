#pragma once

#include "core/measure/batch.h"

// Sorts many shaders by a figure, and holds them to limits.
namespace dxlens::measure {

struct Order {
    size_t figure = 0;  ///< a position in `allFigures`
    bool isByChange = false;
    friend bool operator==(const Order&, const Order&) = default;
};
/// "registers" or "change:registers".
Expected<Order> parseOrder(std::string_view spelling);
/// The worst first, and those without the figure last.
void sortBy(Order order, std::vector<Summary>& summaries);

/// The figures that a table of these shaders shows: the usual ones that any of them has, after those in `first`.
std::vector<size_t> columnsFor(std::span<const Summary> summaries, std::vector<size_t> first);
/// "120", or "120 (+8)" where it has changed.
std::string cellOf(const Summary& summary, size_t figure);
/// What follows its name in a table: its pipeline in a manifest, and " (new)" or " (removed)".
std::string remarkOn(const Summary& summary, bool compares);
/// How many there are and, if `compares`, how many got worse, got better, are new or are gone.
std::string tallyOf(std::span<const Summary> summaries, bool compares, size_t figure);

struct Limit {
    enum class Kind : uint8_t { Value, Change, Percent };

    std::string spelling;
    size_t figure = 0;
    Kind kind = Kind::Value;
    double amount = 0;
};
/// "registers=64", "spills=+0" or "instructions=+5%". Where more is better: "waves=8" or "waves=-0".
Expected<Limit> parseLimit(std::string_view spelling);

struct LimitVerdict {
    enum class Outcome : uint8_t { Kept, Broken, Unknown, New };

    Outcome outcome = Outcome::Kept;
    std::string sentence;  ///< for a limit that is broken, or whose figure is unknown
};
/// For a shader that was measured. A limit on the change does not apply to a new one.
LimitVerdict judge(const Limit& limit, const Summary& summary);

}  // namespace dxlens::measure
