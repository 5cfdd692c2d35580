#pragma once

#include "core/debug/wave.h"
#include "ui/picture/legend.h"

namespace dxlens::ui {

std::vector<LegendItem> waveLegend();

/// A row for each line, with a cell for each lane. The second visit to line 12 is the region "wave/12:2", whose tag is
/// its cursor; "wave/first NaN" lies over the row in which the invocation meets its first NaN, if
/// the rows begin at the start. The session must outlive it.
Picture layOutWave(const debug::Session& session, std::span<const debug::WaveRow> rows, debug::Cursor current,
                   float width);

}  // namespace dxlens::ui
