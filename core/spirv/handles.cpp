#include "core/spirv/handles.h"

#include "core/dxil/wide_components.h"

#include <cstddef>

namespace dxlens::spirv {
namespace {

ResourceSource locate(Context& context, const dxil::Shader& owner, const dxil::Resource& resource) {
    ModuleState& state = context.state;
    if (const auto known = state.sources.find(&resource); known != state.sources.end())
        return known->second;
    ResourceSource source;
    if (!context.options.locate) {
        // An unbounded array runs on through the descriptors of the resources after it.
        source.range = {state.nextDescriptor, resource.count};
        state.nextDescriptor += resource.count == dxil::Resource::kUnbounded ? 1 : resource.count;
    } else if (Expected<ResourceSource> found = context.options.locate(owner, resource)) {
        source = *found;
    } else {
        context.refuse("{}", messageOf(found.takeError()));
    }
    state.sources[&resource] = source;
    state.resources.push_back({&resource, source});
    return source;
}

Id descriptorAddress(Context& context, Id position) {
    Emitter& code = context.code;
    const Id table = context.pushConstant(Context::PushConstant::Descriptors);
    return code.add(table, code.times(code.resize(position, 64), sizeof(Descriptor)));
}

/// The offset and the bits of each, in the order of DescriptorField.
constexpr std::pair<size_t, uint32_t> kDescriptorFields[] = {{offsetof(Descriptor, address), 64},
                                                             {offsetof(Descriptor, counterAddress), 64},
                                                             {offsetof(Descriptor, sizeBytes), 32},
                                                             {offsetof(Descriptor, slot), 32},
                                                             {offsetof(Descriptor, format), 32}};

Ids loadFields(Context& context, Id position, llvm::ArrayRef<std::pair<size_t, uint32_t>> fields = kDescriptorFields) {
    Emitter& code = context.code;
    const Id descriptor = descriptorAddress(context, position);
    Ids values;
    for (const auto& [offset, bits] : fields)
        values.push_back(code.loadAt(code.plus(descriptor, offset), code.uintType(bits)));
    return values;
}

Operand loadDescriptor(Context& context, Id first, Id count, Id index) {
    Emitter& code = context.code;
    const Id position = code.select(code.isBelow(index, count), code.add(first, index), code.u32(0));
    const std::optional<uint64_t> known = code.constantOf(position);
    if (known && context.options.bind)
        return {.handle = HandleFacts{.isUniform = true, .descriptor = static_cast<uint32_t>(*known)}};
    return {.scalars = loadFields(context, position), .handle = HandleFacts{.isUniform = known.has_value()}};
}

}  // namespace

Operand declaredHandle(Context& context, const dxil::Shader& owner, const dxil::Resource& resource, Id index) {
    Emitter& code = context.code;
    const ResourceSource source = locate(context, owner, resource);
    Operand result;
    switch (source.kind) {
    case ResourceSource::Kind::Descriptors: result = heapHandle(context, source.range, index); break;
    case ResourceSource::Kind::RecordTable: {
        const Id first = context.recordWord(code.u32(source.recordOffset / 4));
        const Id count = context.recordWord(code.u32(source.recordOffset / 4 + 1));
        result = loadDescriptor(context, first, count, code.plus(index, source.tableIndex));
        break;
    }
    case ResourceSource::Kind::RecordConstants:
        result.handle = {.isInRecord = true, .recordOffset = source.recordOffset, .recordBytes = source.constantBytes};
        break;
    }
    result.handle->shape = resource.shape;
    result.handle->isDeclared = true;
    result.handle->hasWideComponents = dxil::declaresWideComponents(owner.module, resource);
    return result;
}

Operand heapHandle(Context& context, DescriptorRange heap, Id index) {
    const Id first = context.code.u32(heap.first);
    return loadDescriptor(context, first, context.code.u32(heap.count), index);
}

Handle handleOf(Context& context, const Operand& operand) {
    if (operand.handle && !operand.handle->isInRecord) {
        const dxil::ResourceShape& shape = operand.handle->shape;
        const bool isShared = context.sharesUavWrites && shape.resourceClass == dxil::ResourceClass::Uav;
        return {*operand.handle, operand.scalars,
                isShared || shape.isGloballyCoherent || shape.isReorderCoherent || shape.isRasterizerOrdered};
    }
    if (!operand.handle)
        context.refuse("a resource handle that cannot be traced to a declaration or a heap has no Vulkan form");
    else if (operand.handle->shape.resourceClass != dxil::ResourceClass::Cbv)
        context.refuse("root constants can only be read as a constant buffer");
    const Id noAddress = context.code.constant(context.code.uintType(64), 0);
    const Id zero = context.code.u32(0);
    return {operand.handle.value_or(HandleFacts{}), {noAddress, noAddress, zero, zero, zero}};
}

Id fieldOf(Context& context, const Handle& handle, DescriptorField field) {
    const auto index = static_cast<size_t>(field);
    if (!handle.facts.descriptor)
        return handle.fields[index];
    return loadFields(context, context.code.u32(*handle.facts.descriptor), kDescriptorFields[index]).front();
}

Operand withDescriptorFields(Context& context, Operand operand) {
    if (operand.handle && operand.handle->descriptor) {
        operand.scalars = loadFields(context, context.code.u32(*operand.handle->descriptor));
        operand.handle->descriptor.reset();
    }
    return operand;
}

std::optional<uint32_t> ownBindingOf(Context& context, const Handle& handle, BindingRequest::Type type,
                                     uint32_t vectorBytes) {
    if (handle.facts.descriptor.value_or(0) == 0)
        return std::nullopt;
    const std::optional<uint32_t> binding = context.options.bind({*handle.facts.descriptor, type, vectorBytes});
    if (binding && type >= BindingRequest::Type::UniformBuffer)
        context.state.features.insert(Feature::RobustBufferAccess2);
    return binding;
}

Id ownVariable(Context& context, const Handle& handle, uint32_t binding, spv::StorageClass storage, Id type) {
    Emitter& code = context.code;
    const bool isUav = handle.shape().resourceClass == dxil::ResourceClass::Uav;
    const uint64_t key = uint64_t{type} << 32 | binding << 2 | (isUav ? 2 : 0) | (handle.isCoherent ? 1 : 0);
    return context.variable(VariableKind::OwnBinding, key, [&] {
        const Id id = context.addVariable(storage, type, handle.shape().hlslName());
        code.decorate(id, spv::DecorationDescriptorSet, {kOwnBindingSet});
        code.decorate(id, spv::DecorationBinding, {binding});
        if (isUav)
            code.decorate(id, spv::DecorationAliased);
        else if (storage == spv::StorageClassStorageBuffer)
            code.decorate(id, spv::DecorationNonWritable);
        if (isUav && handle.isCoherent)
            code.decorate(id, spv::DecorationCoherent);
        return id;
    });
}

Id bindingElement(Context& context, const Handle& handle, Binding binding, Id type) {
    Emitter& code = context.code;
    if (const auto own = ownBindingOf(context, handle, static_cast<BindingRequest::Type>(binding)))
        return ownVariable(context, handle, *own, spv::StorageClassUniformConstant, type);
    if (binding == Binding::DepthImages)
        context.state.readsDepthImages = true;
    const bool isStorage = binding == Binding::StorageImages || binding == Binding::AtomicImages;
    const bool isCoherent = isStorage && handle.isCoherent;
    // The variables of all image types alias the same binding.
    const uint64_t key = uint64_t{type} << 32 | static_cast<uint32_t>(binding) << 1 | (isCoherent ? 1 : 0);
    const Id array = context.variable(VariableKind::Descriptors, key, [&] {
        const Id id = context.addVariable(spv::StorageClassUniformConstant, code.type(spv::OpTypeRuntimeArray, {type}),
                                          handle.shape().hlslName());
        code.decorate(id, spv::DecorationDescriptorSet, {0U});
        code.decorate(id, spv::DecorationBinding, {static_cast<uint32_t>(binding)});
        if (isCoherent)
            code.decorate(id, spv::DecorationCoherent);
        return id;
    });
    code.require(spv::CapabilityRuntimeDescriptorArray);
    if (!handle.facts.isUniform)
        code.require(isStorage ? spv::CapabilityStorageImageArrayNonUniformIndexing
                               : spv::CapabilitySampledImageArrayNonUniformIndexing);
    return markNonUniform(context, handle, code.element(array, {fieldOf(context, handle, DescriptorField::Slot)}));
}

Id markNonUniform(Context& context, const Handle& handle, Id value) {
    if (!handle.facts.isUniform) {
        context.code.require(spv::CapabilityShaderNonUniform);
        context.code.decorate(value, spv::DecorationNonUniform);
    }
    return value;
}

Id accelerationStructure(Context& context, const Operand& operand) {
    const Id address = fieldOf(context, handleOf(context, operand), DescriptorField::Address);
    return context.code.op(spv::OpConvertUToAccelerationStructureKHR,
                           context.code.type(spv::OpTypeAccelerationStructureKHR), {address});
}

}  // namespace dxlens::spirv
