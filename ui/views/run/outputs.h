#pragma once

#include "ui/frame.h"
#include "ui/views/run/image_grid.h"
#include "ui/views/run/run_model.h"

// What the Run view shows of a model that has a report.
namespace dxlens::ui {

/// One output of both runs.
struct OutputPair {
    OutputPair(const RunModel& model, const scenario::Output& output);

    /// Null if the runs agree on it.
    const scenario::Difference* difference() const;
    /// The original's value that belongs beside the patched run's value `index`.
    size_t counterpart(size_t index) const { return counterparts.of(index); }

    const RunModel& model;
    const scenario::Output& original;
    const scenario::Output* patched;  ///< null without a comparison
    scenario::Counterparts counterparts;
};

/// Those that either run wrote, or that have an expectation; the images first.
std::vector<const scenario::Output*> listedOutputs(const RunModel& model);

enum class ImageChoice : uint8_t { All, Original, Patched, Difference };

/// For `layerCount` layers from `firstLayer` on.
std::vector<ImageTile> tilesOf(const OutputPair& pair, ImageChoice choice, uint32_t firstLayer, uint32_t layerCount);

Explanation explainPixel(const OutputPair& pair, Pixel pixel);

/// Gives the row that was clicked.
std::optional<size_t> outputTable(const Frame& frame, const RunModel& model,
                                  std::span<const scenario::Output* const> outputs, float height);
void valueTable(const Frame& frame, const OutputPair& pair);
/// Gives the row that was clicked.
std::optional<size_t> visitTable(const Frame& frame, const scenario::Trace& trace,
                                 std::span<const scenario::RecordVisit> visits);

}  // namespace dxlens::ui
