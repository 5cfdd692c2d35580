#include "core/dxil/handles.h"

#include "core/spirv/handles.h"
#include "core/spirv/ops/ops.h"
#include "core/spirv/typed_buffer.h"

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

/// One member of a constant struct.
uint32_t memberOf(Context& context, const Operand& constant, size_t index) {
    return index < constant.scalars.size() ? context.code.constantOf(constant.scalars[index]).value_or(0) : 0;
}

/// From a `%dx.types.ResBind`: the lower bound, the upper bound, the space and the class.
const dxil::Resource* findBound(Context& context, const dxil::Shader& owner, const Operand& binding) {
    const uint32_t lowerBound = memberOf(context, binding, 0);
    const uint32_t space = memberOf(context, binding, 2);
    const auto resourceClass = static_cast<dxil::ResourceClass>(memberOf(context, binding, 3));
    for (const dxil::Resource& resource : owner.resources)
        if (resource.lowerBound == lowerBound && resource.space == space && resource.resourceClass() == resourceClass)
            return &resource;
    return nullptr;
}

Operand handleAtRegister(Context& context, const Call& call, const dxil::Resource* resource, Id number) {
    if (!resource) {
        context.refuse("{} names a resource that the shader does not declare", infoOf(call.op).name);
        return {};
    }
    return declaredHandle(context, call.owner, *resource, context.code.plus(number, 0U - resource->lowerBound));
}

void annotate(Context& context, const Call& call, HandleFacts& handle) {
    const Operand& properties = call.argument(Role::Properties);
    handle.shape = dxil::decodeProperties({memberOf(context, properties, 0), memberOf(context, properties, 1)});
    if (!handle.isDeclared && !handle.hasWideComponents)
        handle.hasWideComponents = usesWideComponents(call.owner.module, call.id, handle.shape);
}

}  // namespace

Operand emitHandleOperation(Context& context, const Call& call) {
    switch (call.op) {
    case DxOp::CreateHandle: {
        const auto resourceClass = static_cast<dxil::ResourceClass>(call.constant(Role::Class));
        return handleAtRegister(context, call, call.owner.findResource(resourceClass, call.constant(Role::RangeId)),
                                call[Role::Index]);
    }
    case DxOp::CreateHandleFromBinding:
        return handleAtRegister(context, call, findBound(context, call.owner, call.argument(Role::Binding)),
                                call[Role::Index]);
    case DxOp::CreateHandleFromHeap:
        return heapHandle(
            context, call.constant(Role::IsSamplerHeap) ? context.options.samplerHeap : context.options.resourceHeap,
            call[Role::Index]);
    case DxOp::CreateHandleForLib:
    case DxOp::AnnotateHandle: break;
    default: return {refuseOperation(call)};
    }
    // In a library the handle was made when the resource's global was loaded.
    Operand result = call.argument(Role::Source);
    if (!result.handle)
        return {.isUndefined = result.isUndefined};
    if (call.op == DxOp::AnnotateHandle)
        annotate(context, call, *result.handle);
    return result;
}

}  // namespace dxlens::spirv
