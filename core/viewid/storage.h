#pragma once

#include "core/viewid/state.h"

#include <span>

// With view instancing, D3D12 stores one copy for each view of every scalar that depends on the view, and refuses a
// pipeline whose signatures then no longer fit.
namespace dxlens::viewid {

inline constexpr uint32_t kMaxViews = 4;

struct StageState {
    const dxil::EntryPoint* entry = nullptr;
    const State* state = nullptr;
};

/// What one signature needs, for each view count, against one of D3D12's limits.
struct Storage {
    enum class Limit : uint8_t {
        Rows,             ///< the 32 rows of a signature
        GeometryScalars,  ///< the 1024 scalars that one run of a geometry shader may emit
        MeshBytes,        ///< the 32 KiB of a mesh shader's outputs, on devices of view-instancing tier 3
    };
    Limit limit = Limit::Rows;
    size_t stage = 0;  ///< a position among the stages
    dxil::SignatureKind signature = dxil::SignatureKind::Input;
    uint32_t stream = 0;
    bool isInput = false;  ///< it comes from the stage before
    uint64_t capacity = 0;
    std::array<uint64_t, kMaxViews> needed = {};  ///< for 1 to 4 views, in the limit's unit
    uint32_t sharedScalars = 0;
    uint32_t perViewScalars = 0;
    std::vector<std::string> perViewSemantics;

    bool fits(uint32_t views) const { return needed[views - 1] <= capacity; }
    /// "rows", "scalars" or "bytes".
    std::string_view unit() const;
};

/// D3D12 pairs the elements of two stages by their position in the list, and these two differ.
struct Mismatch {
    size_t consumer = 0;  ///< a position among the stages; the producer is the one before
    dxil::SignatureElement produced;
    dxil::SignatureElement consumed;
};

struct Instancing {
    std::vector<Storage> storage;  ///< in pipeline order
    std::vector<Mismatch> mismatches;
    /// For each stage and output set, the scalars that depend on the view directly or through earlier stages.
    std::vector<std::vector<ScalarSet>> effectiveMasks;
    std::vector<std::string> perViewTessFactors;
};

/// Carries the dependence on the view through stages that are in pipeline order. A stage that follows no possible
/// producer starts afresh, so a lone one gets the figures of its own outputs.
Instancing propagateViews(std::span<const StageState> stages, uint32_t rasterizedStream = 0);

/// "PS inputs", "GS stream 1", or "GS stream 1 total" for all its vertices.
std::string titleOf(const Storage& storage, dxil::Stage stage);

}  // namespace dxlens::viewid
