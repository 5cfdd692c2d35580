#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

#include <array>
#include <string>

// The PSV0 part: what the runtime checks a pipeline with. Kinds, modes and stages have DXIL's numbers.
namespace dxlens::container {

enum class BindingType : uint32_t {
    // clang-format off
    Invalid, Sampler, Cbv, SrvTyped, SrvRaw, SrvStructured, UavTyped, UavRaw, UavStructured, UavStructuredWithCounter,
    // clang-format on
};

struct PipelineBinding {
    BindingType type = BindingType::Invalid;
    uint32_t space = 0;
    uint32_t lowerBound = 0;
    uint32_t upperBound = 0;  ///< inclusive
    uint32_t kind = 0;        ///< this and the flag came with version 2
    bool usesAtomic64 = false;

    friend bool operator==(const PipelineBinding&, const PipelineBinding&) = default;
};

struct PipelineElement {
    std::string semantic;           ///< empty for a system value
    std::vector<uint32_t> indices;  ///< one for each row
    bool isAllocated = false;
    uint8_t startRow = 0;
    uint8_t startCol = 0;
    uint8_t cols = 0;
    uint8_t kind = 0;
    uint8_t type = 0;  ///< a RegisterType
    uint8_t interpolation = 0;
    uint8_t dynamicMask = 0;
    uint8_t stream = 0;

    friend bool operator==(const PipelineElement&, const PipelineElement&) = default;
};

/// Masks hold one bit for each output scalar, in whole words. A table is one mask for each input scalar. Those that
/// the stage lacks are empty.
struct PipelineDependencies {
    std::array<std::vector<uint32_t>, 4> viewIdToOutputs;  ///< by stream
    std::vector<uint32_t> viewIdToPatchConstants;
    std::array<std::vector<uint32_t>, 4> inputsToOutputs;
    std::vector<uint32_t> inputsToPatchConstants;
    std::vector<uint32_t> patchConstantsToOutputs;

    friend bool operator==(const PipelineDependencies&, const PipelineDependencies&) = default;
};

struct PipelineState {
    uint32_t version = 0;  ///< 0 to 4
    /// Vertex: writes position. Hull: input and output control points, domain, output primitive. Domain: input control
    /// points, writes position, domain. Geometry: input primitive, topology, streams, writes position. Pixel: writes
    /// depth | runs per sample << 8. Mesh: shared bytes, 0, payload bytes, vertices | primitives << 16. Amplification:
    /// payload bytes.
    std::array<uint32_t, 4> stageWords = {};
    uint32_t minWaveLanes = 0;
    uint32_t maxWaveLanes = ~0U;
    std::vector<PipelineBinding> bindings;  ///< CBVs, samplers, SRVs, then UAVs

    // Since version 1
    uint8_t stage = 0;
    bool usesViewId = false;
    uint16_t maxVertices = 0;  ///< of a geometry shader
    uint8_t meshTopology = 0;
    uint8_t inputRows = 0;
    std::array<uint8_t, 4> outputRows = {};
    uint8_t patchConstantRows = 0;
    std::array<std::vector<PipelineElement>, 3> signatures;  ///< inputs, outputs, patch constants or primitives
    PipelineDependencies dependencies;

    std::array<uint32_t, 3> threads = {};  ///< since version 2
    std::string entryName;                 ///< since version 3
    uint32_t groupSharedBytes = 0;         ///< since version 4

    friend bool operator==(const PipelineState&, const PipelineState&) = default;
};

Expected<PipelineState> readPipelineState(Bytes part);

/// Cuts or zero-fills each mask and table to the size that the stage and the row counts give it.
ByteBuffer writePipelineState(PipelineState state);

}  // namespace dxlens::container
