#pragma once

#include "core/dxil/shader.h"

#include <array>
#include <vector>

// The fixed-function tessellator (D3D11.3 11.7).
namespace dxlens::cpu::graphics {

/// SV_TessFactor and SV_InsideTessFactor, as the hull shader wrote them.
struct Factors {
    std::array<float, 4> edges{};
    std::array<float, 2> inside{};
};

struct DomainPoint {
    float u = 0;
    float v = 0;
    friend auto operator<=>(const DomainPoint&, const DomainPoint&) = default;
};

uint32_t edgeCount(dxil::TessDomain domain);
uint32_t insideCount(dxil::TessDomain domain);
/// Of each primitive that comes out.
uint32_t cornerCount(const dxil::TessellationState& state);
inline bool cullsPatch(float edgeFactor) {
    return !(edgeFactor > 0);
}

/// Appends one patch's points, and its primitives as positions in `points`. A culled patch has none.
void tessellate(const dxil::TessellationState& state, const Factors& factors, std::vector<DomainPoint>& points,
                std::vector<uint32_t>& corners);

}  // namespace dxlens::cpu::graphics
