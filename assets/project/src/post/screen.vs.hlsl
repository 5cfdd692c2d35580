// dxc -T vs_6_0 -E main
#include "post.hlsli"

Screen main(uint id : SV_VertexID)
{
    const float2 uv = float2(id == 1, id == 2) * 2;
    Screen screen = {float4(uv * float2(2, -2) + float2(-1, 1), 0, 1), uv};
    return screen;
}
