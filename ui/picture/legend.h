#pragma once

#include "ui/picture/picture.h"

#include <span>

namespace dxlens::ui {

struct LegendItem {
    enum class Mark : uint8_t { Block, Solid, Faint, Hatch, Outline, Line, DashedLine };
    Color color;
    std::string text;
    Mark mark = Mark::Block;  ///< Block looks like Picture::addBlock
};
inline const LegendItem kPaddingLegend = {Role::FaintText, "padding", LegendItem::Mark::Hatch};

/// Swatches with their texts, in rows no wider than `width`.
Picture layOutLegend(std::span<const LegendItem> items, float width);

}  // namespace dxlens::ui
