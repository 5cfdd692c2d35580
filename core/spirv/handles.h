#pragma once

#include "core/spirv/context.h"

namespace dxlens::spirv {

struct Handle {
    HandleFacts facts;
    Ids fields;  ///< of its Descriptor; none if they are loaded only when needed
    bool isCoherent = false;

    const dxil::ResourceShape& shape() const { return facts.shape; }
};

enum class DescriptorField : uint8_t { Address, CounterAddress, SizeBytes, Slot, Format };
Id fieldOf(Context& context, const Handle& handle, DescriptorField field);

/// Element `index` of a resource, from wherever the options locate it.
Operand declaredHandle(Context& context, const dxil::Shader& owner, const dxil::Resource& resource, Id index);
/// It has no shape until it is annotated.
Operand heapHandle(Context& context, DescriptorRange heap, Id index);

/// Refuses an operand that is no handle, and then gives an empty one.
Handle handleOf(Context& context, const Operand& operand);

/// The operand in a form that can be merged with other handles, by a phi or a select.
Operand withDescriptorFields(Context& context, Operand operand);

/// Nothing if the handle must go through its Descriptor.
std::optional<uint32_t> ownBindingOf(Context& context, const Handle& handle, BindingRequest::Type type,
                                     uint32_t vectorBytes = 1);
/// Variables of several types may alias one binding.
Id ownVariable(Context& context, const Handle& handle, uint32_t binding, spv::StorageClass storage, Id type);

/// The image or sampler of `type` at the handle's slot, as a pointer.
Id bindingElement(Context& context, const Handle& handle, Binding binding, Id type);
/// Marks a value that comes from the handle's slot, if lanes may differ in it.
Id markNonUniform(Context& context, const Handle& handle, Id value);
Id accelerationStructure(Context& context, const Operand& operand);

}  // namespace dxlens::spirv
