// dxc -T ps_6_0 -E main
#include "post.hlsli"

float4 main(Screen screen) : SV_Target { return source.Sample(smooth, screen.uv); }
