// dxc layouts.ps.dxil: -T ps_6_0 -E main
// dxc layouts.ps.debug.dxil: -T ps_6_6 -E main -Zi -Qembed_debug
// dxc layouts.ps.stripped.dxil: -T ps_6_0 -E main -Qstrip_reflect
// dxc layouts.ps.halves.dxil: -T ps_6_2 -E main -enable-16bit-types
#include "lights.hlsli"

cbuffer Scene : register(b0) {
    float3 eye;
    float exposure;
    float2 jitter;
    float3 fog;
    float weights[3];
    float afterArray;
    float3x2 columns;
    row_major float3x2 rows;
    Light lights[2];
    half tint;
    half3 glow;
    bool isNight;
    double time;
    uint2 grid[2][2];
};

cbuffer Placed : register(b1, space2) {
    float late : packoffset(c2.y);
    int4 early : packoffset(c0);
};

struct Draw {
    uint id;
    min16float fade;
};
ConstantBuffer<Draw> draws[4] : register(b2);
Texture2D<float4> albedo : register(t3);
SamplerState bilinear : register(s0);

float4 main(float2 uv : TEXCOORD0, uint which : INDEX) : SV_Target {
    float3 color = albedo.Sample(bilinear, uv + jitter).rgb * exposure;
    for (uint index = 0; index < which; ++index)
        color += shade(lights[index], eye);
    if (isNight)
        color *= tint * late;
    return float4(color, draws[1].fade + (float)time);
}
