#pragma once

#include "core/patch/edit_log.h"

#include <array>
#include <optional>

namespace dxlens::patch {

/// What the host must know about a draw to give it a URB buffer.
struct DrawSize {
    uint32_t firstVertex = 0;  ///< the lowest SV_VertexID: 0, or the lowest index of an indexed draw
    uint32_t vertexCount = 0;  ///< the highest SV_VertexID, less `firstVertex`, plus 1
    uint32_t patchCount = 0;   ///< in one instance
    uint32_t instances = 1;
    uint32_t views = 1;
};

/// How shaders lowered by `patch urb` use their buffer: a globally coherent RWByteAddressBuffer at u0 of `space`, with
/// four constants at b0 of it. Each instance of each view has a region with its hull entries, then its vertex entries.
/// The buffer needs no initial contents.
struct BufferPlan {
    uint32_t space = 0;
    uint32_t vertexEntryBytes = 0;
    uint32_t hullEntryBytes = 0;  ///< as allocated, which is the distance between two entries
    uint32_t hullUsedBytes = 0;
    bool separatesViews = false;  ///< false if no shader reads SV_ViewID, so that all views have the same entries

    std::array<uint32_t, 4> constantsFor(const DrawSize& draw) const;
    /// Shaders address the buffer with 32 bits, so split a draw that needs 4 GiB or more.
    uint64_t bytesFor(const DrawSize& draw) const;
    uint64_t hullEntryOffset(const DrawSize& draw, uint32_t view, uint32_t instance, uint32_t patch) const;

    friend bool operator==(const BufferPlan&, const BufferPlan&) = default;
};

/// Adds the plan's figures and requirements to the log of the pass.
void recordPlan(const BufferPlan& plan, EditLog& log);
/// The plan that `recordPlan` left in a log; nothing for the log of another pass.
std::optional<BufferPlan> recordedPlan(const EditLog& log);

}  // namespace dxlens::patch
