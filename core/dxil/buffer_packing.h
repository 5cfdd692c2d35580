#pragma once

#include "core/dxil/constant_buffers.h"

// What HLSL's packing rules did to a constant buffer.
namespace dxlens::dxil {

/// The bytes that no variable fills, those inside arrays and structs included; 0 if the variables are not known.
uint32_t paddingBytes(const ConstantBuffer& buffer);

/// A sentence on why `buffer.variables[variable]` starts where it does.
std::string placementReason(const ConstantBuffer& buffer, size_t variable);

/// Why a field does not start at the offset that a student gives; empty if it does. `field` is one of the buffer's.
std::string objectionToOffset(const ConstantBuffer& buffer, const BufferField& field, uint64_t offset);

}  // namespace dxlens::dxil
