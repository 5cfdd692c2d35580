#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

/// A handle's descriptor, as loaded.
struct Handle {
    HandleFacts facts;
    Id address = 0;
    Id counterAddress = 0;
    Id sizeBytes = 0;
    Id slot = 0;
    Id format = 0;

    const dxil::ResourceShape& shape() const { return facts.shape; }
    bool isCoherent() const { return shape().isGloballyCoherent || shape().isRasterizerOrdered; }
};

/// Element `index` of a resource, from wherever the options locate it.
Operand declaredHandle(Context& context, const dxil::Shader& owner, const dxil::Resource& resource, Id index);
/// It has no shape until it is annotated.
Operand heapHandle(Context& context, DescriptorRange heap, Id index);

/// Refuses an operand that is no handle, and then gives an empty one.
Handle handleOf(Context& context, const Operand& operand);

/// The image or sampler of `type` at the handle's slot, as a pointer.
Id bindingElement(Context& context, const Handle& handle, Binding binding, Id type);
/// Marks a value that comes from the handle's slot, if lanes may differ in it.
Id markNonUniform(Context& context, const Handle& handle, Id value);
Id accelerationStructure(Context& context, const Operand& operand);

}  // namespace dxlens::spirv
