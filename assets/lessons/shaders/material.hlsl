// A constant buffer whose members were added as they were needed.
//
// dxc material.ps.dxil: -T ps_6_0 -E main

cbuffer Material : register(b0)
{
    float3 tint;
    float2 tiling;
    float roughness;
    float weights[3];
    float fade;
    float4 glow;
};

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    float2 cell = frac(uv * tiling);
    float shade = weights[0] + weights[1] * cell.x + weights[2] * cell.y;
    return float4(tint * shade * roughness, fade) + glow;
}
