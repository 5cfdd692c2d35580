#pragma once

#include "core/dxil/enums.h"
#include "core/dxil/signature.h"

#include <optional>

// Where Intel's compiler (IGC) puts the data that the geometry stages exchange through the unified return buffer.
// Offsets count slots of four dwords. IGC's DXIL front end is not public, so a layout derived from DXIL is a model.
namespace dxlens::urb {

inline constexpr uint32_t kSlotDwords = 4;
inline constexpr uint32_t kSlotBytes = 16;
inline constexpr uint32_t kAllocationBytes = 64;
inline constexpr uint32_t kPatchHeaderSlots = 2;
inline constexpr uint32_t kVertexCountSlots = 2;  ///< that start a GS entry
inline constexpr uint32_t kPositionSlot = 1;
inline constexpr uint32_t kFirstClipSlot = 2;
/// The input that a thread can have in registers when it starts: in slots for an HS or DS, in dwords for a GS.
inline constexpr uint32_t kPushBudget = 96;
/// The mask of all four dwords of a slot.
inline constexpr uint8_t kWholeSlot = 0xF;

constexpr uint32_t roundUpToPair(uint32_t slots) {
    return (slots + 1) & ~1U;
}

/// Every entry is allocated in whole units.
constexpr uint64_t allocatedFor(uint64_t bytes) {
    return (bytes + kAllocationBytes - 1) / kAllocationBytes * kAllocationBytes;
}

/// Numbered as in IGC's `HullShaderDispatchMode` metadata.
enum class DispatchMode : uint8_t { SinglePatch, DualPatch, EightPatch };
std::string_view nameOf(DispatchMode mode);

/// Where the patch header holds the factors. IGC's order is the legacy one. From Tiger Lake on, 3DSTATE_TE can select
/// the reversed ones, and Mesa 26 does: for triangles, the one with the inner factor apart.
enum class FactorOrder : uint8_t { Legacy, Reversed };
inline constexpr FactorOrder kFactorOrders[] = {FactorOrder::Legacy, FactorOrder::Reversed};
std::string_view nameOf(FactorOrder order);

/// What IGC picks the dispatch mode by.
struct Platform {
    uint32_t generation = 12;
    bool hasDispatchRegisterBug = false;  ///< IGC's WaDispatchGRFHWIssueInGSAndHSUnit
    bool forcesSinglePatch = false;       ///< IGC's EnableHSSinglePatchDispatch
    friend bool operator==(const Platform&, const Platform&) = default;
};

/// The entry of one vertex: a header of 0, 2 or 4 slots, then one slot for each attribute.
struct VertexLayout {
    uint32_t headerSlots = 2;
    uint32_t attributes = 0;

    uint32_t slots() const { return headerSlots + roundUpToPair(attributes); }
};

/// The entry of one patch: the factors, the patch constants padded to a pair, then the control points.
struct HullLayout {
    dxil::TessDomain domain = dxil::TessDomain::Undefined;
    DispatchMode dispatch = DispatchMode::EightPatch;
    uint32_t inputPoints = 0;
    uint32_t outputPoints = 0;
    uint32_t inputAttributes = 0;
    uint32_t pointAttributes = 0;  ///< also the stride of the control points
    uint32_t patchAttributes = 0;
    FactorOrder factors = FactorOrder::Legacy;

    uint32_t controlPointBase() const { return kPatchHeaderSlots + roundUpToPair(patchAttributes); }
    uint32_t usedSlots() const { return controlPointBase() + outputPoints * pointAttributes; }
    uint32_t usedBytes() const { return usedSlots() * kSlotBytes; }
    uint32_t allocatedBytes() const;
    /// How many attributes of each input point the registers have room for.
    uint32_t pushLimit() const;
    /// How many of them arrive there.
    uint32_t pushedAttributes() const;
    /// The hardware threads that share one group of patches.
    uint32_t instances(bool hasBarrier) const;
};

/// The mode that IGC picks for a hull shader.
DispatchMode chooseDispatchMode(const Platform& platform, const HullLayout& layout, bool hasBarrier);

/// A geometry shader's entry: a vertex count, control data, then the emitted vertices. The count is taken as dynamic.
struct GeometryLayout {
    VertexLayout input;
    VertexLayout output;
    uint32_t inputVertices = 0;
    uint32_t maxVertices = 0;
    bool hasStreams = false;
    bool hasCuts = false;  ///< on a topology other than points

    uint32_t firstVertexSlot() const;
    uint32_t inputDwords() const { return kSlotDwords * input.slots() * inputVertices; }
    bool pushesInputs() const { return inputDwords() <= kPushBudget; }
};

/// The entries of a pipeline. Those of absent stages keep their defaults.
struct ChainLayout {
    bool isTessellated = false;
    VertexLayout vertex;
    HullLayout hull;
    VertexLayout domain;
    GeometryLayout geometry;
};

enum class FactorKind : uint8_t { Outer, Inner };

/// Factor i lies at dword `first + step * i` of the patch header.
struct FactorRun {
    uint32_t count = 0;
    uint32_t first = 0;
    int32_t step = 0;

    uint32_t dword(uint32_t index) const { return first + step * index; }
};
/// An undefined domain counts as isolines, as it does in IGC.
FactorRun factorRun(dxil::TessDomain domain, FactorKind kind, FactorOrder order = FactorOrder::Legacy);
/// Where the legacy order, which the `urb` patch writes, has the value of this dword of the entry.
uint32_t legacyDwordOf(const HullLayout& layout, uint32_t dword);
/// The edge or axis that a factor controls: "U=0", "density".
std::string_view factorMeaning(dxil::TessDomain domain, FactorKind kind, uint32_t index);
/// "outer[2]".
std::string factorName(FactorKind kind, std::string_view index);
std::optional<FactorKind> factorKindOf(const dxil::SignatureElement& element);

/// The highest occupied row plus 1. Factors go to the patch header, so they do not count.
uint32_t attributeCount(const dxil::Signature& signature);
/// What the vertex fetcher puts into a VS entry: a slot for each row, and one for both the vertex and the instance ID.
uint32_t fetchedSlots(const dxil::Signature& inputs);
/// The header is 4 slots with clip or cull distances, else 2.
VertexLayout vertexLayoutOf(const dxil::Signature& signature);

/// Where the vertex header holds a second copy of an element's first component.
struct HeaderPlace {
    uint32_t slot = 0;
    uint32_t component = 0;
};
std::optional<HeaderPlace> headerPlaceOf(const dxil::Signature& signature, const dxil::SignatureElement& element);

}  // namespace dxlens::urb
