#pragma once

#include "core/dxil/resource.h"
#include "core/ir/module.h"

namespace dxlens::dxil {

/// DXC describes a texture or typed buffer of 64-bit components as if they had 32, and then accesses twice as many.
/// Only the HLSL type of the declaration tells.
inline bool declaresWideComponents(const ir::Module& module, const Resource& resource) {
    if (resource.shape.kind > ResourceKind::TypedBuffer || !resource.symbol)
        return false;
    const ir::Type* type = &module.typeOf(resource.symbol);
    if (type->isPointer())
        type = &module[type->element];
    while (type->isArray() || type->partCount() > 0)
        type = &module[type->isStruct() ? type->members.front() : type->element];
    return type->bits == 64;
}

/// Whether DXC would give this shape to a texture or typed buffer of 64-bit components too.
bool mayHaveWideComponents(const ResourceShape& shape);

/// A handle from a heap has no HLSL type. This says whether a `dx.op` call shows that its components have 64 bits, by
/// reading or writing more than the shape has.
bool accessesWideComponents(const ir::Module& module, ir::ValueId call, const ResourceShape& shape);

}  // namespace dxlens::dxil
