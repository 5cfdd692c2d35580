// dxc -T ps_6_0 -E main
#include "scene.hlsli"

float4 main(float4 position : SV_Position, float3 direction : DIRECTION) : SV_Target
{
    return lerp(float4(0.2, 0.4, 0.9, 1), 1, pow(saturate(dot(normalize(direction), sun)), 64));
}
