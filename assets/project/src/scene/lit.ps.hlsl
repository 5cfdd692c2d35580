// dxc -T ps_6_0 -E main
// permute FOG=0,1
// permute CUTOUT=0,1
#include "scene.hlsli"

float4 main(Surface surface) : SV_Target
{
    float4 color = albedo(surface);
#if CUTOUT
    clip(color.a - 0.5);
#endif
    color.rgb *= saturate(dot(normalize(surface.normal), sun));
#if FOG
    color.rgb *= exp(-fogDensity * distance(eye, surface.worldPosition));
#endif
    return color;
}
