// dxc -T lib_6_3 -Fo rays.lib.dxil rays.hlsl
struct Data { float value; };
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> counts;

[shader("raygeneration")] void Launch() {
    Data data = {0};
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 1};
    TraceRay(scene, 1, 2, 3, 4, DispatchRaysIndex().x, ray, data);
    CallShader(6, data);
    counts[counts.IncrementCounter()] = data.value;
}

[shader("intersection")] void Intersect() {
    Data data = {1};
    ReportHit(1, 0, data);
}
