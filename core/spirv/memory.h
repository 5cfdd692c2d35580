#pragma once

#include "core/spirv/context.h"

// Local, static, group-shared and payload memory. An access outside its object is moved inside.
namespace dxlens::spirv {

/// A new local variable, as a pointer to its start.
Operand allocate(Context& context, const dxil::Shader& owner, ir::TypeId type);
/// A payload or attributes, which two shaders share: one array of words for each storage class and size.
Operand sharedWords(Context& context, spv::StorageClass storage, uint64_t bytes);
Operand addressOfGlobal(Context& context, const dxil::Shader& owner, ir::ValueId global);

Operand loadValue(Context& context, const dxil::Shader& owner, const Operand& pointer, ir::TypeId type);
void storeValue(Context& context, const dxil::Shader& owner, const Operand& pointer, ir::TypeId type,
                const Operand& value);
void copyWords(Context& context, const Operand& destination, const Operand& source, uint64_t bytes);

Id atomicUpdate(Context& context, const Operand& pointer, ir::AtomicOp op, Id value);
/// Gives the old value.
Id atomicCompareExchange(Context& context, const Operand& pointer, Id expected, Id replacement);

}  // namespace dxlens::spirv
