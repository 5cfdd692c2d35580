// Root constants of every width, after a root descriptor and a single constant so that they start at byte 44.
// dxc constants.lib.dxil: -T lib_6_3 -enable-16bit-types
// dxc constants.lib.sm69.dxil: -T lib_6_9 -enable-16bit-types -disable-payload-qualifiers

LocalRootSignature locals = { "UAV(u0, space=1), RootConstants(num32BitConstants=1, b1), RootConstants(num32BitConstants=19, b0)" };

struct Data { float4 value; double wide; uint64_t big; };

cbuffer Mixed : register(b0)
{
    float16_t3 small;
    uint16_t tag;
    double wide;
    uint64_t big;
    float scale;
    int4 rows[2];
    float3 tail;
};

[shader("callable")] void Narrow(inout Data d) { d.value = float4(small, tag); }
[shader("callable")] void Wide(inout Data d) { d.wide = wide; d.big = big; }
[shader("callable")] void Indexed(inout Data d) { d.value = rows[DispatchRaysIndex().x].y * scale; }
[shader("callable")] void Tail(inout Data d) { d.value.x = tail.z; }
