// Root descriptors of every kind, with each sort of access that needs their byte offset.
// dxc descriptors.lib.dxil: -T lib_6_3
// dxc descriptors.lib.sm66.dxil: -T lib_6_6
// dxc descriptors.lib.sm69.dxil: -T lib_6_9 -disable-payload-qualifiers

LocalRootSignature locals = { "SRV(t0), SRV(t1), UAV(u0), UAV(u1), CBV(b0), SRV(t2), DescriptorTable(SRV(t3))" };

struct Payload { float4 color; uint i; };
struct Vertex { float3 position; uint id; float2 uv; };

ByteAddressBuffer bytes : register(t0);
StructuredBuffer<Vertex> vertices : register(t1);
RWByteAddressBuffer counters : register(u0);
RWStructuredBuffer<Vertex> results : register(u1);
cbuffer Material : register(b0) { float4 rows[3]; };
RaytracingAccelerationStructure nearScene : register(t2);
RaytracingAccelerationStructure farScene : register(t3);

[shader("miss")] void Raw(inout Payload p) { p.color = bytes.Load<float4>(p.i); }
[shader("miss")] void Structured(inout Payload p) { p.color.xy = vertices[p.i].uv; }
[shader("miss")] void Rows(inout Payload p) { p.color = rows[2]; }

[shader("miss")] void Write(inout Payload p)
{
    counters.Store(8, p.i);
    counters.InterlockedAdd(12, 1);
    results[p.i].uv = p.color.xy;
    InterlockedCompareStore(results[2].id, 0, 5);
}

[shader("raygeneration")] void Trace()
{
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 9 };
    Payload p = (Payload)0;
    TraceRay(nearScene, 0, 0xFF, 0, 1, 0, ray, p);
    TraceRay(farScene, 0, 0xFF, 17, 2, p.i, ray, p);
}
