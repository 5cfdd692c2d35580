#pragma once

#include "ui/frame/frame.h"
#include "ui/views/run/image_grid.h"
#include "ui/views/run/image_look.h"
#include "ui/views/run/run_model.h"

// What the Run view shows of a model that has a report.
namespace dxlens::ui {

/// One output of both runs.
struct OutputPair {
    OutputPair(const RunModel& model, const run::Output& output);

    /// Null if the runs agree on it.
    const run::Difference* difference() const;
    /// The original's value that belongs beside the patched run's value `index`.
    size_t counterpart(size_t index) const { return counterparts.of(index); }

    const RunModel& model;
    const run::Output& original;
    const run::Output* patched;  ///< null without a comparison
    run::Counterparts counterparts;
    uint32_t mip = 0;
};

/// Cuts a texture's smaller mip out of both runs' outputs, and keeps it.
class MipCache {
public:
    OutputPair pairAt(const RunModel& model, uint64_t version, const run::Output& output, uint32_t mip);

private:
    std::tuple<uint64_t, std::string, uint32_t> key_;
    run::Output original_;
    run::Output patched_;
};

/// Those that either run wrote, that have an expectation or that are image files; written images first.
std::vector<const run::Output*> listedOutputs(const RunModel& model);

enum class ImageChoice : uint8_t { All, Original, Patched, Difference };

/// For `layerCount` layers from `firstLayer` on.
std::vector<ImageTile> tilesOf(const OutputPair& pair, ImageChoice choice, uint32_t firstLayer, uint32_t layerCount,
                               const ImageLook& look);

Explanation explainPixel(const OutputPair& pair, Pixel pixel);

/// Gives the row that was clicked.
std::optional<size_t> outputTable(const Frame& frame, const RunModel& model,
                                  std::span<const run::Output* const> outputs, float height);
/// Likewise.
std::optional<size_t> valueTable(const Frame& frame, const OutputPair& pair);
/// Gives the row that was clicked.
std::optional<size_t> visitTable(const Frame& frame, const scenario::Trace& trace,
                                 std::span<const run::RecordVisit> visits);

/// Gives the row that was clicked.
std::optional<size_t> faultTable(const Frame& frame, std::span<const run::Fault> faults, float height);

}  // namespace dxlens::ui
