// dxc -T ps_6_0 -E main
#include "post.hlsli"

float4 main(Screen screen) : SV_Target
{
    const float4 color = source.Sample(smooth, screen.uv);
    return brightness(color.rgb) > threshold ? color : 0;
}
