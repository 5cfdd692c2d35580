#include "ui/picture/hue_table.h"

#include <array>

namespace dxlens::ui {

void HueTable::addNeighbours(std::span<const std::string> names) {
    std::array<size_t, kHueCount> uses = {};
    for (const std::string& name : names)
        if (const auto known = hues_.find(hueOf(name).nameHash); known != hues_.end())
            ++uses[known->second];
    for (const std::string& name : names) {
        const Color own = hueOf(name);
        uint8_t best = own.hue;
        for (size_t step = 1; step < kHueCount; ++step)
            if (const uint8_t hue = hueAt(own.hue + step).hue; uses[hue] < uses[best])
                best = hue;
        if (hues_.try_emplace(own.nameHash, best).second)
            ++uses[best];
    }
}

Color HueTable::apply(Color color) const {
    if (const auto known = color.nameHash == 0 ? hues_.end() : hues_.find(color.nameHash); known != hues_.end())
        color.hue = known->second;
    return color;
}

}  // namespace dxlens::ui
