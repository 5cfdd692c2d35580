#pragma once

#include "ui/picture/color.h"

#include <span>
#include <string>
#include <unordered_map>

namespace dxlens::ui {

/// Moves a name off its own hue where a neighbour already has that. One table serves every view of a pipeline.
class HueTable {
public:
    /// Names that are drawn side by side, such as those of one signature. One that is known keeps its hue.
    void addNeighbours(std::span<const std::string> names);
    Color apply(Color color) const;

private:
    std::unordered_map<uint32_t, uint8_t> hues_;
};

}  // namespace dxlens::ui
