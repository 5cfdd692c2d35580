// dxc passes.depth.dxil: -T vs_6_0 -E Depth -Zi -Qembed_debug
// dxc passes.shadow.dxil: -T vs_6_0 -E Shadow
// dxc passes.color.dxil: -T vs_6_0 -E Color
// dxc passes.depth.precise.dxil: -T vs_6_0 -E Depth -DMARK=precise
// dxc passes.color.precise.dxil: -T vs_6_0 -E Color -DMARK=precise
cbuffer View : register(b0) { float4x4 toClip; float4x4 toLight; };
#ifndef MARK
#define MARK
#endif
void Depth(float3 at : POSITION, out MARK float4 position : SV_Position) { position = mul(toClip, float4(at, 1)); }
void Shadow(float3 at : POSITION, out float4 position : SV_Position) { position = mul(toLight, float4(at, 1)); }
void Color(float2 uv : UV, float3 at : POSITION, out float2 passed : UV, out MARK float4 position : SV_Position)
{
    passed = uv * toLight[0].xy;
    position = mul(toClip, float4(at, 1));
}
