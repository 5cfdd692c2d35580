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

Operand loadDescriptor(Context& context, Id first, Id count, Id index) {
    Emitter& code = context.code;
    const Id position = code.select(code.isBelow(index, count), code.add(first, index), code.u32(0));
    const Id table = context.pushConstant(Context::PushConstant::Descriptors);
    const Id descriptor = code.add(table, code.times(code.resize(position, 64), sizeof(Descriptor)));
    const auto field = [&](size_t offset, uint32_t bits) {
        return code.loadAt(code.plus(descriptor, offset), code.uintType(bits));
    };
    return {.scalars = {field(offsetof(Descriptor, address), 64), field(offsetof(Descriptor, counterAddress), 64),
                        field(offsetof(Descriptor, sizeBytes), 32), field(offsetof(Descriptor, slot), 32),
                        field(offsetof(Descriptor, format), 32)},
            .handle = HandleFacts{.isUniform = code.constantOf(position).has_value()}};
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
        const Ids& fields = operand.scalars;
        return {*operand.handle, fields[0], fields[1], fields[2], fields[3], fields[4]};
    }
    if (!operand.handle)
        context.refuse("a resource handle that cannot be traced to a declaration or a heap has no Vulkan form");
    else if (operand.handle->shape.resourceClass != dxil::ResourceClass::Cbv)
        context.refuse("root constants can only be read as a constant buffer");
    const Id noAddress = context.code.constant(context.code.uintType(64), 0);
    const Id zero = context.code.u32(0);
    return {operand.handle.value_or(HandleFacts{}), noAddress, noAddress, zero, zero, zero};
}

Id bindingElement(Context& context, const Handle& handle, Binding binding, Id type) {
    Emitter& code = context.code;
    const bool isStorage = binding == Binding::StorageImages || binding == Binding::AtomicImages;
    const bool isCoherent = isStorage && handle.isCoherent();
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
    return markNonUniform(context, handle, code.element(array, {handle.slot}));
}

Id markNonUniform(Context& context, const Handle& handle, Id value) {
    if (!handle.facts.isUniform) {
        context.code.require(spv::CapabilityShaderNonUniform);
        context.code.decorate(value, spv::DecorationNonUniform);
    }
    return value;
}

Id accelerationStructure(Context& context, const Operand& operand) {
    const Id address = handleOf(context, operand).address;
    return context.code.op(spv::OpConvertUToAccelerationStructureKHR,
                           context.code.type(spv::OpTypeAccelerationStructureKHR), {address});
}

}  // namespace dxlens::spirv
