#pragma once

#include "ui/picture/legend.h"
#include "ui/views/cost/model.h"

namespace dxlens::ui::cost_view {

inline constexpr float kSideGap = 24;

Color colorOf(cost::Kind kind);
/// The kinds that either side has.
std::vector<LegendItem> kindLegend(const Model& model);
/// Red where a figure got worse, green where it got better, and else the colour of text.
Color colorOfChange(const measure::Figure& figure, measure::Value before, measure::Value after);

Explanation explainFigure(const measure::Figure& figure, const Model& model, size_t gpu);
Explanation explainLoop(const cost::LoopCost& loop);
/// An instruction, if it is of the shader as it is now, so that the Code view can show it.
Subject subjectOf(const Model& model, size_t side, ir::ValueId instruction);

/// For each side, its instructions by kind, and the live values and loops along the function of that name.
Picture layOutCode(const Model& model, const std::string& function, float width);

/// For each GPU and side, its registers against the occupancy steps, and its other figures.
Picture layOutGpus(const Model& model, float width);
/// The same steps for any number of registers, on the chips whose register files are known without a driver.
Picture layOutOccupancy(uint32_t registers, uint32_t waveSize, float width);
/// "RDNA 3, Radeon RX 7900" for a chip, and a device's own name.
std::string captionOf(const std::string& gpu);

}  // namespace dxlens::ui::cost_view
