// Ray 0 hits at a distance of 3 and ray 1 misses. Each is looked at as a hit object, and then invoked.
// dxc hit_objects.lib.dxil: -T lib_6_9
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float4> Out : register(u0);
struct [raypayload] Payload { float value : read(caller, closesthit, miss) : write(caller, closesthit, miss); };
RaytracingShaderConfig Sizes = { 4, 8 };
RaytracingPipelineConfig Depth = { 1 };
TriangleHitGroup Group = { "", "Hit" };

[shader("miss")] void Miss(inout Payload payload) { payload.value -= 5; }
[shader("closesthit")] void Hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) { payload.value += hit.barycentrics.x; }

[shader("raygeneration")] void Generate()
{
    uint x = DispatchRaysIndex().x;
    RayDesc ray = { float3(0.25 + 2 * x, 0.5, -3), 0, float3(0, 0, 1), 10 };
    Payload payload = { 1 };
    dx::HitObject found = dx::HitObject::TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
    dx::MaybeReorderThread(found);
    float before = payload.value;
    dx::HitObject::Invoke(found, payload);
    Out[x] = float4(found.IsHit(), found.GetRayTCurrent(), before, payload.value);
}
