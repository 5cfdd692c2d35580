// dxc -T ps_6_0 -E main
// permute VERTICAL=0,1
#include "post.hlsli"

float4 main(Screen screen) : SV_Target
{
    const float2 step = texel * (VERTICAL ? float2(0, 1.5) : float2(1.5, 0));
    return (source.Sample(smooth, screen.uv - step) + source.Sample(smooth, screen.uv + step)) / 2;
}
