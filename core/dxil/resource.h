#pragma once

#include "core/dxil/enums.h"
#include "core/ir/ids.h"

#include <string>

namespace dxlens::dxil {

/// What a declaration or an annotateHandle says about a resource, apart from where it is bound.
struct ResourceShape {
    ResourceClass resourceClass = ResourceClass::Srv;
    ResourceKind kind = ResourceKind::Invalid;
    ComponentType elementType = ComponentType::Invalid;  ///< of a texture or typed buffer
    uint32_t componentCount = 0;                         ///< likewise
    uint32_t sampleCount = 0;
    uint32_t strideBytes = 0;  ///< of a structured buffer
    uint32_t sizeBytes = 0;    ///< of a constant buffer
    uint32_t feedbackKind = 0;
    SamplerKind samplerKind = SamplerKind::Default;
    bool isGloballyCoherent = false;
    bool isReorderCoherent = false;
    bool hasCounter = false;
    bool isRasterizerOrdered = false;

    /// "RWTexture2D<float4>", "SamplerComparisonState".
    std::string hlslName() const;
    friend auto operator<=>(const ResourceShape&, const ResourceShape&) = default;
};

struct Resource {
    static constexpr uint32_t kUnbounded = ~0U;
    static constexpr uint32_t kUnassigned = ~0U;

    ResourceShape shape;
    uint32_t id = 0;   ///< its position among the resources of its class
    std::string name;  ///< from the module, else from the STAT part; empty in a stripped shader
    uint32_t space = 0;
    uint32_t lowerBound = 0;
    uint32_t count = 1;
    bool usesAtomic64 = false;
    ir::ValueId symbol;     ///< as the metadata has it: a global, a bitcast of one, or undef
    ir::ValueId global;     ///< the global behind `symbol`, which libraries keep; else none
    ir::MetadataId record;  ///< that it was read from; none for a resource that a patch added

    ResourceClass resourceClass() const { return shape.resourceClass; }
    /// "t3", or "u0, space1".
    std::string binding() const;
    /// Its name, or its binding if it has none.
    std::string displayName() const { return name.empty() ? binding() : name; }
};

}  // namespace dxlens::dxil
