// Root constants with matrices and arrays, with and without gaps, and a table that is narrow beside them.
// dxc matrices.lib.dxil: -T lib_6_3

struct Layer { float3 tint; };
struct Data { float4 value; };

cbuffer Skin : register(b0)
{
    row_major float3x4 world;
    float4x4 bones[2];
    float weights[2];
    Layer layers[2];
};
Buffer<float4> points : register(t0);

LocalRootSignature skin = { "RootConstants(num32BitConstants=60, b0), DescriptorTable(SRV(t0)), RootConstants(num32BitConstants=16, b1)" };

[shader("callable")] void Deform(inout Data d)
{
    d.value.xyz = mul(world, mul(bones[1], points[0])) * weights[1] + layers[1].tint;
}
