#pragma once

#include "core/support/bytes.h"

// A shader of model 5.1, spelled out, since DXC cannot make one.
namespace dxlens::test {

/// An RDEF part, with the constant buffer View at b2, space3 and its `float3x3 turn`.
ByteBuffer model5Reflection();
/// A container that declares that buffer, an unbounded range of textures and a UAV with a counter.
ByteBuffer model5Shader(ByteBuffer reflection = model5Reflection());

}  // namespace dxlens::test
