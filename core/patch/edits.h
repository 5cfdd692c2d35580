#pragma once

#include "core/container/runtime_data.h"
#include "core/dxil/shader.h"
#include "core/ir/builder.h"

#include <llvm/ADT/STLFunctionalExtras.h>

// Edits that passes share. A resource is named by its position in Shader::resources, which adding or removing another
// one can change.
namespace dxlens::patch {

/// Declares a resource from its shape, name, space, lower bound and count, and gives its position. It gets the next ID
/// of its class, a symbol of the type that DXC would use, and in a library a global with a name that is still free.
/// `objectType`, the struct of one item of the range, overrides that type.
size_t addResource(dxil::Shader& shader, dxil::Resource resource, ir::TypeId objectType = {});

/// Adds the calls that make a usable handle, by the convention of the shader's model and kind. `arrayIndex` counts
/// from the start of the resource's range; none means 0.
ir::ValueId createHandle(dxil::Shader& shader, ir::Builder& builder, size_t resource, ir::ValueId arrayIndex = {},
                         bool isNonUniform = false);

/// Removes the resources that no code refers to, and renumbers the rest. Gives those that it removed. Remove dead code
/// first: an unused handle still counts as a use.
std::vector<dxil::Resource> removeUnusedResources(dxil::Shader& shader);

/// Removes the elements whose IDs `isRemoved` picks, with the stores to them, and renumbers the calls on the rest.
/// A load of a removed element becomes undef. Gives the erased calls.
std::vector<ir::ValueId> removeElements(dxil::Shader& shader, dxil::EntryPoint& entry, dxil::SignatureKind kind,
                                        llvm::function_ref<bool(uint32_t)> isRemoved);

/// A library's subobjects exist only in its container, which is where `finish` takes them from. The same goes for a
/// root signature: see container::withPart.
void setSubobjects(dxil::Shader& shader, std::span<const container::Subobject> subobjects);

}  // namespace dxlens::patch
