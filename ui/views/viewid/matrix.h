#pragma once

#include "core/viewid/state.h"
#include "ui/picture/picture.h"

#include <span>

namespace dxlens::ui {

struct MatrixOptions {
    /// Another state of the same signatures. Cells that only one of the two has stand out.
    const viewid::State* baseline = nullptr;
    Color added = Role::Added;      ///< fills a cell that the baseline lacks
    Color removed = Role::Removed;  ///< outlines a cell that only the baseline has
    std::string addedMeaning = "This dependency is new.";
    std::string removedMeaning = "This dependency is gone.";
    /// By output set, the scalars that differ between views once earlier stages are counted in; may be empty.
    std::span<const viewid::ScalarSet> effectiveMasks;
};

/// Sources down the side, SV_ViewID first, and the output sets side by side. A cell's region is named
/// "cell/SV_ViewID/COLOR.x". The picture refers to `entry` and `state`.
Picture matrixPicture(const dxil::EntryPoint& entry, const viewid::State& state, const MatrixOptions& options,
                      Size room);

Subject subjectOf(const viewid::Cell& cell);
/// Nothing if the subject is no cell.
std::optional<viewid::Cell> cellOf(const Subject& subject);

}  // namespace dxlens::ui
