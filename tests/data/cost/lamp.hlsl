// dxc -T vs_6_0 -E VS -Fo lamp.vs.dxil lamp.hlsl
// dxc -T ps_6_0 -E PS -Zi -Qembed_debug -Fo lamp.ps.dxil lamp.hlsl
struct Varyings { float4 position : SV_Position; float2 uv : UV; float3 normal : NORMAL; float fog : FOG; };
Texture2D albedo : register(t0);
SamplerState linearWrap : register(s0);

Varyings VS(float4 position : POSITION, float3 normal : NORMAL) {
    Varyings output = {position, position.xy, normal, exp2(position.z)};
    return output;
}

float lit(float3 normal) {
    return saturate(normal.x * 0.6 + normal.y * 0.8);
}

float4 PS(Varyings input) : SV_Target {
    float4 colour = albedo.Sample(linearWrap, input.uv);
    return colour * lit(input.normal);
}
