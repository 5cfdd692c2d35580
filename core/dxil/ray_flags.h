#pragma once

#include <cstdint>

namespace dxlens::dxil {

/// HLSL's RAY_FLAG. A pipeline config has the two for skipping with the same numbers.
enum RayFlag : uint16_t {
    kForceOpaque = 0x1,
    kForceNonOpaque = 0x2,
    kAcceptFirstHit = 0x4,
    kSkipClosestHit = 0x8,
    kCullBackFaces = 0x10,
    kCullFrontFaces = 0x20,
    kCullOpaque = 0x40,
    kCullNonOpaque = 0x80,
    kSkipTriangles = 0x100,
    kSkipBoxes = 0x200,
    kAllRayFlags = 0x7FF,  ///< with one for opacity micromaps, which no scene has
};

}  // namespace dxlens::dxil
