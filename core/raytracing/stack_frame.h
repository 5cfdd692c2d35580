#pragma once

#include "core/dxil/enums.h"
#include "core/ir/ids.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

// The software stack frame that Intel's compiler (IGC) gives a ray-tracing shader on Xe-HPG. Offsets of arguments are
// IGC's; allocas and spills derived from DXIL are estimates, since Intel's DXIL front end is not public.
namespace dxlens::raytracing {

inline constexpr uint32_t kFrameAlignment = 16;
inline constexpr uint32_t kMaxRecursionDepth = 31;

/// Direct3D shaders have all of these; Vulkan's may leave them out.
struct OptionalArguments {
    bool hasPayload = true;  ///< or callable data
    bool hasAttributes = true;
};

struct ArgumentPositions {
    std::optional<uint32_t> payload;  ///< a callable shader's data counts as its payload
    std::optional<uint32_t> attributes;
    friend bool operator==(const ArgumentPositions&, const ArgumentPositions&) = default;
};
/// A position beyond the function's parameters is absent.
ArgumentPositions argumentPositions(dxil::Stage stage, size_t parameterCount, OptionalArguments present = {});

/// What the driver and the compiler's options decide.
struct StackTarget {
    bool hasScratchMemory = true;  ///< for the allocas that no call needs
    bool has32BitPointers = false;
    bool hasUncachedStores = false;

    /// Whether the upper half of the payload field is written as zeros, to fill the cache's chunk.
    bool padsPayloadPointer() const { return has32BitPointers && !hasUncachedStores; }
    friend bool operator==(const StackTarget&, const StackTarget&) = default;
};

enum class FrameEntryKind : uint8_t { ReturnIp, Argument, Alloca, Spill };
/// As in IGC's log: "ENTRY_RETURN_IP".
std::string_view nameOf(FrameEntryKind kind);

/// A row of IGC's `StackFrameEntry` log.
struct FrameEntry {
    FrameEntryKind kind = FrameEntryKind::Argument;
    std::string name = "N/A";
    std::string type;
    uint64_t size = 0;
    uint64_t offset = 0;  ///< from the start of the frame
    std::string label;    ///< for people, since few values have names: "%12", "RayTCurrent"
    size_t library = 0;
    ir::ValueId value;  ///< in that library: the alloca, or the spilled value

    uint64_t end() const { return offset + size; }
};

struct FrameAlloca {
    FrameEntry entry;
    uint32_t declaredAlignment = 1;  ///< which orders the allocas
    uint32_t typeAlignment = 1;      ///< which places them
};

/// A TraceRay or CallShader, with the values that live across it. The spills of all sites share one area.
struct SpillSite {
    std::string callee;        ///< "TraceRay"
    std::string continuation;  ///< IGC's name for the code after it
    size_t library = 0;
    ir::ValueId call;
    std::vector<FrameEntry> spills;

    uint64_t spillBytes() const;
};

/// What a frame has to hold. Offsets are still to be assigned.
struct FrameContents {
    dxil::Stage stage = dxil::Stage::RayGeneration;
    bool isProcedural = false;
    uint64_t attributeBytes = 0;  ///< that are reported or used
    std::vector<FrameAlloca> allocas;
    std::vector<SpillSite> sites;
};

struct StackFrame {
    bool isProcedural = false;
    std::vector<FrameEntry> entries;  ///< the arguments, then the allocas
    std::vector<SpillSite> sites;
    uint64_t argumentBytes = 0;
    uint64_t allocaBytes = 0;  ///< with tail padding
    uint64_t spillBytes = 0;   ///< of the largest site
    uint64_t sizeBytes = 0;

    uint64_t spillStart() const { return argumentBytes + allocaBytes; }
};

/// A procedural any-hit shader is inlined into its intersection shader, and gets an empty frame.
StackFrame layOutFrame(FrameContents contents);

/// A record that exists once for each ray in flight, outside the frames.
struct HardwareRecord {
    std::string_view name;
    uint32_t sizeBytes;
    std::string_view fields;
};
std::span<const HardwareRecord> hardwareRecords();

}  // namespace dxlens::raytracing
