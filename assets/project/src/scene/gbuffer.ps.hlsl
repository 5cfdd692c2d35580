// dxc -T ps_6_0 -E main
// permute CUTOUT=0,1
#include "scene.hlsli"

void main(Surface surface, out float4 color : SV_Target0, out float4 normal : SV_Target1)
{
    color = albedo(surface);
#if CUTOUT
    clip(color.a - 0.5);
#endif
    normal = float4(normalize(surface.normal) * 0.5 + 0.5, 0);
}
