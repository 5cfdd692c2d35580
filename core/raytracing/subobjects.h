#pragma once

#include "core/container/runtime_data.h"
#include "core/dxil/shader.h"
#include "core/rootsig/root_signature.h"

namespace dxlens::raytracing {

using container::SubobjectKind;

/// As in HLSL: "LocalRootSignature", "RaytracingShaderConfig".
std::string_view nameOf(SubobjectKind kind);

/// An empty name means no shader.
struct HitGroup {
    bool isProcedural = false;
    std::string anyHit;
    std::string closestHit;
    std::string intersection;
    friend bool operator==(const HitGroup&, const HitGroup&) = default;
};

/// A stored subobject with its root signature decoded. Members that do not apply to the kind keep their defaults.
struct Subobject {
    SubobjectKind kind = SubobjectKind::StateObjectConfig;
    std::string name;
    rootsig::RootSignature rootSignature;
    uint32_t flags = 0;  ///< of a state object config or a pipeline config 1
    uint32_t maxPayloadBytes = 0;
    uint32_t maxAttributeBytes = 0;
    uint32_t maxRecursionDepth = 0;
    HitGroup hitGroup;
    std::string associated;            ///< the subobject that an association names
    std::vector<std::string> exports;  ///< and what it gives it to; empty for a default association

    bool isRootSignature() const {
        return kind == SubobjectKind::GlobalRootSignature || kind == SubobjectKind::LocalRootSignature;
    }
    friend bool operator==(const Subobject&, const Subobject&) = default;
};

/// From the RDAT part, else from `dx.subobjects`.
Expected<std::vector<Subobject>> readSubobjects(const dxil::Shader& library);

/// A root signature subobject's text on one line, without the local flag, which its kind implies.
std::string rootSignatureLine(const Subobject& subobject);
/// Its declaration in HLSL.
std::string toHlsl(const Subobject& subobject);

}  // namespace dxlens::raytracing
