// dxc -T ps_6_0 -E main
#include "scene.hlsli"

float4 main(Surface surface) : SV_Target { return albedo(surface); }
