#include "core/measure/ranking.h"

#include <algorithm>

namespace dxlens::measure {
namespace {

Value valueIn(const Values& values, size_t figure) {
    return values.empty() ? Value() : values[figure];
}

std::optional<double> worseningOf(const Summary& summary, size_t figure) {
    return worsening(allFigures()[figure], valueIn(summary.before, figure), valueIn(summary.after, figure));
}

}  // namespace

Expected<Order> parseOrder(std::string_view spelling) {
    llvm::StringRef name = spelling;
    const bool isByChange = name.consume_front_insensitive("change:");
    DXLENS_ASSIGN(const size_t figure, findFigure(name));
    return Order{figure, isByChange};
}

void sortBy(Order order, std::vector<Summary>& summaries) {
    std::ranges::stable_sort(summaries, std::greater<>(), [&](const Summary& summary) {
        return order.isByChange ? worseningOf(summary, order.figure)
                                : worsening(allFigures()[order.figure], 0, valueIn(summary.after, order.figure));
    });
}

std::vector<size_t> columnsFor(std::span<const Summary> summaries, std::vector<size_t> first) {
    for (const char* name : {"instructions", "live_values", "local_array_bytes", "groupshared_bytes", "gpu.registers",
                             "gpu.waves", "gpu.spills", "gpu.instructions"}) {
        const size_t figure = llvm::cantFail(findFigure(name));
        if (llvm::any_of(summaries, [&](const Summary& summary) {
                return valueIn(summary.after, figure).value_or(0) + valueIn(summary.before, figure).value_or(0) > 0;
            }))
            first.push_back(figure);
    }
    std::vector<size_t> columns;
    for (const size_t figure : first)
        if (!llvm::is_contained(columns, figure))
            columns.push_back(figure);
    return columns;
}

std::string cellOf(const Summary& summary, size_t figure) {
    const Value before = valueIn(summary.before, figure);
    const Value after = valueIn(summary.after, figure);
    if (summary.before.empty() || before == after)
        return valueText(after);
    if (!before || !after)
        return text("{} (was {})", valueText(after), valueText(before));
    return *after > *before ? text("{} (+{})", *after, *after - *before) : text("{} (-{})", *after, *before - *after);
}

std::string remarkOn(const Summary& summary, bool compares) {
    const bool isNew = compares && summary.before.empty() && !summary.after.empty();
    return (summary.pipeline.empty() ? "" : " in " + summary.pipeline) + (summary.isRemoved ? " (removed)"
                                                                          : isNew           ? " (new)"
                                                                                            : "");
}

std::string tallyOf(std::span<const Summary> summaries, bool compares, size_t figure) {
    const auto count = [&](const auto& holds) { return static_cast<size_t>(llvm::count_if(summaries, holds)); };
    const auto countChanges = [&](const auto& holds) {
        return count([&](const Summary& one) {
            const std::optional<double> change = worseningOf(one, figure);
            return change && holds(*change, 0);
        });
    };
    std::string sentences = counted(count([](const Summary& one) { return !one.after.empty(); }), "shader") + '.';
    if (compares)
        sentences += text(" By {}: {} worse, {} better, {} equal.", allFigures()[figure].label,
                          countChanges(std::greater<>()), countChanges(std::less<>()), countChanges(std::equal_to<>()));
    const std::pair<size_t, std::string_view> others[] = {
        {count([&](const Summary& one) { return compares && !one.after.empty() && one.before.empty(); }), "new"},
        {count([](const Summary& one) { return one.isRemoved; }), "removed"},
        {count([](const Summary& one) { return !one.gpuProblem.empty(); }), "not compiled for the GPU"},
        {count([](const Summary& one) { return !one.error.empty(); }), "not measured"}};
    for (const auto& [number, words] : others)
        if (number > 0)
            sentences += text(" {} {}.", number, words);
    return sentences;
}

Expected<Limit> parseLimit(std::string_view spelling) {
    auto [name, amount] = llvm::StringRef(spelling).split('=');
    Limit limit{std::string(spelling)};
    DXLENS_ASSIGN(limit.figure, findFigure(name.trim()));
    const llvm::StringRef sign = allFigures()[limit.figure].isMoreBetter ? "-" : "+";
    amount = amount.trim();
    if (amount.consume_front(sign))
        limit.kind = amount.consume_back("%") ? Limit::Kind::Percent : Limit::Kind::Change;
    if (amount.empty() || amount.find_first_not_of("0123456789.") != llvm::StringRef::npos ||
        amount.getAsDouble(limit.amount))
        return failure("'{0}' is no limit; write {1}=8 for the value, or {1}={2}8 or {1}={2}8% for the change",
                       spelling, name.trim().str(), sign.str());
    return limit;
}

LimitVerdict judge(const Limit& limit, const Summary& summary) {
    using enum LimitVerdict::Outcome;
    const Figure& figure = allFigures()[limit.figure];
    const bool isOnChange = limit.kind != Limit::Kind::Value;
    if (isOnChange && summary.before.empty())
        return {New};
    const Value before = valueIn(summary.before, limit.figure);
    const Value after = summary.after[limit.figure];
    if (!after || (isOnChange && !before))
        return {Unknown, text("{} cannot be judged, since {}", limit.spelling,
                              figure.needsDriver() ? "the driver gave no such figure"
                                                   : "a loop has no constant bound, or a function is missing")};
    if (!isOnChange) {
        const auto value = static_cast<double>(*after);
        if (figure.isMoreBetter ? value >= limit.amount : value <= limit.amount)
            return {Kept};
        return {Broken, text("{} is {}, past the limit {}", figure.name, *after, limit.spelling)};
    }
    const double change = *worsening(figure, before, after);
    if (limit.kind == Limit::Kind::Change ? change <= limit.amount
                                          : 100 * change <= limit.amount * static_cast<double>(*before))
        return {Kept};
    return {Broken, text("{} went from {} to {}, {}, past the limit {}", figure.name, *before, *after,
                         changeText(before, after), limit.spelling)};
}

}  // namespace dxlens::measure
