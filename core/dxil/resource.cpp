#include "core/dxil/resource.h"

#include "core/support/text.h"

namespace dxlens::dxil {

std::string ResourceShape::hlslName() const {
    if (resourceClass == ResourceClass::Sampler)
        return samplerKind == SamplerKind::Comparison ? "SamplerComparisonState" : "SamplerState";
    std::string name(nameOf(kind));
    if (resourceClass == ResourceClass::Uav && kind < ResourceKind::FeedbackTexture2D)
        name.insert(0, isRasterizerOrdered ? "RasterizerOrdered" : "RW");
    if (elementType != ComponentType::Invalid && kind <= ResourceKind::TypedBuffer)
        name += text("<{}{}>", nameOf(elementType), componentCount > 1 ? std::to_string(componentCount) : "");
    return name;
}

std::string Resource::binding() const {
    const char letter = registerLetter(resourceClass());
    if (lowerBound == kUnassigned)
        return text("{}? (unassigned)", letter);
    return space == 0 ? text("{}{}", letter, lowerBound) : text("{}{}, space{}", letter, lowerBound, space);
}

}  // namespace dxlens::dxil
