// dxc -T ps_6_0 -E PS -Zi -Qembed_debug -Fo lamp_edited.ps.dxil lamp_edited.hlsl
struct Varyings { float4 position : SV_Position; float2 uv : UV; float3 normal : NORMAL; float fog : FOG; };
Texture2D albedo : register(t0);
SamplerState linearWrap : register(s0);

float lit(float3 normal) {
    return saturate(normal.x * 0.6 + normal.y * 0.8);
}

float4 PS(Varyings input) : SV_Target {
    float4 colour = albedo.Sample(linearWrap, input.uv);
    colour += albedo.Sample(linearWrap, input.uv * 8);
    return colour * lit(input.normal);
}
