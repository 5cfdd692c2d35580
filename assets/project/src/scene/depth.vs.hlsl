// dxc -T vs_6_0 -E main
#include "scene.hlsli"

void main(float3 position : POSITION, out precise float4 clip : SV_Position)
{
    clip = mul(viewProjection, mul(world, float4(position, 1)));
}
