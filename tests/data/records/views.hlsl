// Resources that differ in one property each, and names that the record patch wants for itself. It has no subobjects.
// dxc views.lib.dxil: -T lib_6_3
// dxc views.lib.sm66.dxil: -T lib_6_6

struct Payload { float4 color; uint i; };
struct Pair { float2 value; };
struct Triple { float3 value; };

StructuredBuffer<Pair> pairs : register(t0);
StructuredBuffer<Triple> triples : register(t1);
Texture2D<int> signedMap : register(t2);
Texture2D<uint> unsignedMap : register(t3);
Texture2D<uint2> widerMap : register(t4);
Texture2D<unorm float> normalMap : register(t5);
Texture2D<float> floatMap : register(t6);
Texture2DMS<float, 4> samples : register(t7);
Buffer<float> typed : register(t8);
tbuffer Legacy : register(t9) { float4 legacy; };
Texture3D<float> volume : register(t10);
ByteAddressBuffer sized : register(t11);

RWStructuredBuffer<Pair> appended : register(u0);
globallycoherent RWStructuredBuffer<Pair> coherent : register(u1);
RWStructuredBuffer<Pair> plain : register(u2);

cbuffer Constants : register(b0) { float4 own; };
cbuffer Record : register(b1) { float4 first; float4 second; };

[shader("miss")] void Reads(inout Payload p)
{
    p.color = pairs[0].value.x + triples[0].value.z + signedMap.Load(0) + unsignedMap.Load(0) + widerMap.Load(0).y +
              normalMap.Load(0) + floatMap.Load(0) + samples.Load(0, 1) + typed[0] + legacy + volume.Load(0);
}

[shader("miss")] void Writes(inout Payload p) { appended[appended.IncrementCounter()].value = coherent[0].value + plain[0].value; }
[shader("miss")] void Measures(inout Payload p) { sized.GetDimensions(p.i); }
[shader("miss")] void Named(inout Payload p) { p.color = own + second.y + floatMap.Load(0); }
