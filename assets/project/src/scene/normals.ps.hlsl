// dxc -T ps_6_0 -E main
// The build gives every material both kinds of fog, though this one has none.
// permute FOG=0,1
#include "scene.hlsli"

float4 main(Surface surface) : SV_Target { return float4(surface.normal * 0.5 + 0.5, 1); }
