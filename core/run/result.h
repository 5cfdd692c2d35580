#pragma once

#include "core/run/coverage.h"
#include "core/run/faults.h"
#include "core/scenario/scenario.h"

namespace dxlens::run {

/// Of a texture's first mip, or of a colour target. Depth slices and views count as layers.
struct ImageSize {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t layers = 1;
    uint32_t channels = 4;

    size_t valuesInLayer() const { return size_t{width} * height * channels; }
    size_t indexOf(uint32_t x, uint32_t y, uint32_t layer) const {
        return ((size_t{layer} * height + y) * width + x) * channels;
    }
    friend bool operator==(const ImageSize&, const ImageSize&) = default;
};

/// A buffer, texture or colour target after a run.
struct Output {
    std::string name;
    scenario::Values values;
    std::optional<ImageSize> image;
    std::optional<uint32_t> counter;
    bool hasChanged = false;  ///< from its first contents, or from what it was cleared to
    bool isWritten = false;   ///< it is a target, is bound as a UAV, or has changed

    /// The values that are NaN or infinite.
    size_t nonFiniteCount() const;
    friend bool operator==(const Output&, const Output&) = default;
};

/// One shader that ran for the logged ray.
struct RecordVisit {
    scenario::RecordId record;
    dxil::Stage stage = dxil::Stage::RayGeneration;
    friend bool operator==(const RecordVisit&, const RecordVisit&) = default;
};

/// What the device's driver says that a ray-tracing shader needs.
struct StackSize {
    std::string name;
    uint64_t bytes = 0;
    friend bool operator==(const StackSize&, const StackSize&) = default;
};

/// How many records took one edge of a work graph.
struct RecordFlow {
    std::string from;  ///< a node; empty for the scenario's own records
    uint32_t output = 0;
    std::string to;
    uint64_t records = 0;
    friend bool operator==(const RecordFlow&, const RecordFlow&) = default;
};

struct RunResult {
    std::string device;
    std::optional<double> milliseconds;  ///< between the device's timestamps, if it has them
    std::vector<Output> outputs;         ///< the colour targets first
    /// With the `urb` patch, each patch's hull output entry.
    std::vector<std::vector<uint32_t>> urbEntries;
    std::vector<RecordVisit> visits;
    std::vector<StackSize> stackSizes;
    std::vector<RecordFlow> flows;
    std::optional<std::vector<PatchedPlace>> edits;  ///< if the device can tell which of them ran
    std::optional<std::vector<Fault>> faults;        ///< if the run looked for them
    std::vector<std::string> notes;                  ///< sentences, such as which stages were stand-ins
    /// Sentences that qualify the verdict: where the device may differ from D3D12, and what was not examined.
    std::vector<std::string> caveats;

    const Output* find(std::string_view name) const;
    /// The first written image; null if there is none.
    const Output* mainImage() const;
    friend bool operator==(const RunResult&, const RunResult&) = default;
};

/// One layer as opaque 8-bit RGBA. Floats are clamped to 0 to 1, and integers are scaled by the largest one.
ByteBuffer toPixels(const Output& output, uint32_t layer);

}  // namespace dxlens::run
