// What the sound analysis must keep apart: two calls of one function, two ray queries, and two UAVs that cannot alias.
// In each entry point only O.x depends on SV_ViewID.
// dxc precision.calls.dxil: -T vs_6_1 -E calls
// dxc precision.queries.dxil: -T vs_6_5 -E queries
// dxc precision.uavs.dxil: -T vs_6_7 -E uavs
RaytracingAccelerationStructure scene;
RWByteAddressBuffer first, second;

[noinline] float twice(float x) { return 2 * x; }

float2 calls(float a : A, uint v : SV_ViewID) : O { return float2(twice(v), twice(a)); }

float distanceFrom(float x) {
    RayDesc ray = { float3(x, 0, 0), 0, float3(0, 0, 1), 100 };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    query.Proceed();
    return query.CommittedRayT();
}

float2 queries(float a : A, uint v : SV_ViewID) : O { return float2(distanceFrom(v), distanceFrom(a)); }

uint2 uavs(uint v : SV_ViewID) : O {
    first.Store(0, v);
    return uint2(first.Load(0), second.Load(0));
}
