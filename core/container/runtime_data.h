#pragma once

#include "core/support/bytes.h"
#include "core/support/error.h"

#include <string>

// The RDAT part: what the runtime knows of a library without reading its code. Classes, kinds and stages have DXIL's
// numbers, and are not checked.
namespace dxlens::container {

struct RuntimeResource {
    enum Flag : uint32_t {
        kGloballyCoherent = 1,
        kCounter = 2,
        kRasterizerOrdered = 4,
        kAtomic64 = 16,
        kReorderCoherent = 32,
    };
    std::string name;
    uint32_t resourceClass = 0;
    uint32_t kind = 0;
    uint32_t id = 0;
    uint32_t space = 0;
    uint32_t lowerBound = 0;
    uint32_t upperBound = 0;  ///< inclusive
    uint32_t flags = 0;
};

struct RuntimeFunction {
    std::string symbolName;
    std::string name;
    std::vector<uint32_t> resources;        ///< positions in RuntimeData::resources; those of callees are left out
    std::vector<std::string> dependencies;  ///< functions that it calls and another library must define
    uint32_t stage = 0;                     ///< 6, "library", for a function that is no shader
    uint32_t payloadBytes = 0;
    uint32_t attributeBytes = 0;
    uint64_t features = 0;       ///< as in SFI0
    uint32_t allowedStages = 0;  ///< one bit for each
    uint32_t minimumTarget = 0;  ///< stage << 16 | major << 4 | minor
    uint8_t minWaveLanes = 0;    ///< this and the rest came with validator 1.8
    uint8_t maxWaveLanes = 0;
    uint16_t flags = 0;
};

/// Numbered as D3D12_STATE_SUBOBJECT_TYPE.
enum class SubobjectKind : uint8_t {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    Association = 8,
    ShaderConfig,
    PipelineConfig,
    HitGroup,
    PipelineConfig1,
};

/// Members that do not belong to its kind keep their defaults.
struct Subobject {
    SubobjectKind kind = SubobjectKind::StateObjectConfig;
    std::string name;
    uint32_t flags = 0;        ///< of a StateObjectConfig or PipelineConfig1
    ByteBuffer rootSignature;  ///< serialized, as in an RTS0 part
    std::string associated;    ///< the subobject that an Association gives to `exports`, or to all if there are none
    std::vector<std::string> exports;
    uint32_t maxPayloadBytes = 0;
    uint32_t maxAttributeBytes = 0;
    uint32_t maxRecursionDepth = 0;
    bool isProcedural = false;  ///< of a HitGroup, like the three names, which may be empty
    std::string anyHit;
    std::string closestHit;
    std::string intersection;

    friend bool operator==(const Subobject&, const Subobject&) = default;
};

struct RuntimeData {
    std::vector<RuntimeResource> resources;  ///< CBVs, samplers, SRVs, then UAVs
    std::vector<RuntimeFunction> functions;
    std::vector<Subobject> subobjects;
};

Expected<RuntimeData> readRuntimeData(Bytes part);

struct Container;
/// Empty if the container has no RDAT part.
Expected<RuntimeData> runtimeDataOf(const Container& container);

}  // namespace dxlens::container
