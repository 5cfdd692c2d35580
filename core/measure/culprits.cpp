#include "core/measure/culprits.h"

#include <algorithm>
#include <map>

namespace dxlens::measure {

std::optional<Peak> peakOf(const Side& side) {
    const cost::FunctionCost* busiest = side.code.busiestFunction();
    if (!busiest)
        return std::nullopt;
    return Peak{busiest->name, cost::lineNear(*busiest, busiest->peak, *side.sources),
                cost::liveGroupsAt(side.shader->module, *busiest, busiest->peak, *side.sources)};
}

std::vector<LineChange> lineChanges(const Side& before, const Side& after) {
    if (before.lines.lines.empty() || after.lines.lines.empty())
        return {};
    std::map<std::string, LineChange> byCode;
    const auto add = [&](const Side& side, uint64_t LineChange::* count) {
        for (const cost::LineCost& line : side.lines.lines) {
            const std::string place = cost::placeOf(line, *side.sources);
            const std::string code = cost::codeOf(line, *side.sources);
            byCode.try_emplace(code.empty() ? place : code, LineChange{place, code}).first->second.*count +=
                line.own.total();
        }
        byCode.try_emplace("", LineChange{"no line"}).first->second.*count += side.lines.unplaced.total();
    };
    add(after, &LineChange::after);
    add(before, &LineChange::before);
    std::vector<LineChange> changes;
    for (auto& [code, change] : byCode)
        if (change.before != change.after)
            changes.push_back(std::move(change));
    std::ranges::stable_sort(changes, std::greater<>(), [](const LineChange& change) {
        return std::max(change.before, change.after) - std::min(change.before, change.after);
    });
    return changes;
}

}  // namespace dxlens::measure
