// dxc -T vs_6_0 -E main
#include "scene.hlsli"

void main(uint id : SV_VertexID, out float4 position : SV_Position, out float3 direction : DIRECTION)
{
    position = float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    direction = mul(float4(position.xy, 1, 0), viewProjection).xyz;
}
