// dxc -T ps_6_0 -E main
// permute HDR=0,1
#include "post.hlsli"

float4 main(Screen screen) : SV_Target
{
    const float3 color = source.Sample(smooth, screen.uv).rgb * exposure;
    return float4(HDR ? color : color / (1 + color), 1);
}
