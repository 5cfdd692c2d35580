// Resource arrays behind tables: of two dimensions, unbounded, of constant buffers, and chosen by a branch.
// dxc arrays.lib.dxil: -T lib_6_3
// dxc arrays.lib.sm66.dxil: -T lib_6_6
// dxc arrays.lib.od.dxil: -T lib_6_6 -Od -Zi -Qembed_debug

LocalRootSignature locals = {
    "DescriptorTable(SRV(t2, numDescriptors=8, offset=3), CBV(b0, numDescriptors=5), SRV(t10, numDescriptors=unbounded)),"
    "DescriptorTable(Sampler(s0, numDescriptors=2), Sampler(s2, offset=7)), StaticSampler(s3)" };

struct Payload { float4 color; uint i; uint j; };
struct Tint { float4 color; };

Texture2D<float4> grid[2][3] : register(t4);
Texture2D<float4> pool[] : register(t12);
Texture2D<float> depth : register(t2);
ConstantBuffer<Tint> tints[4] : register(b0);
cbuffer Other : register(b4) { uint2 pair; float4x4 transform; };
SamplerState filters[2] : register(s0);
SamplerComparisonState compare : register(s2);
SamplerState fixed : register(s3);

[shader("miss")] void Constant(inout Payload p) { p.color = grid[1][2].Load(0); }
[shader("miss")] void Dynamic(inout Payload p) { p.color = grid[p.i][p.j].Load(0); }
[shader("miss")] void Unbounded(inout Payload p) { p.color = pool[NonUniformResourceIndex(p.i)].Load(0); }
[shader("miss")] void Buffers(inout Payload p) { p.color = mul(transform, tints[p.i].color) + tints[2].color * pair.y; }

[shader("miss")] void Sampled(inout Payload p)
{
    p.color = grid[0][0].SampleLevel(filters[1], 0, 0) * depth.SampleCmpLevelZero(compare, 0, 1) + depth.SampleLevel(fixed, 0, 0);
}

[shader("miss")] void Branched(inout Payload p)
{
    Texture2D<float4> chosen = pool[1];
    [branch] if (p.i > 3)
        chosen = pool[p.j];
    p.color = chosen.Load(0);
}
