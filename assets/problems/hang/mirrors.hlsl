// Two mirrors that face each other. The state object can be created, but DispatchRays is undefined.
//
// dxc mirrors.lib.dxil: -T lib_6_3 -Zi -Qembed_debug

GlobalRootSignature globalSignature = {"SRV(t0), DescriptorTable(UAV(u0))"};
TriangleHitGroup mirrorGroup = {"", "Mirror"};
RaytracingShaderConfig shaderConfig = {8, 8};
RaytracingPipelineConfig pipelineConfig = {2};  // MaxTraceRecursionDepth

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float> picture : register(u0);

struct Path
{
    float light;
    uint bounces;
};

[shader("raygeneration")] void Camera()
{
    float2 screen = (DispatchRaysIndex().xy + 0.5) / DispatchRaysDimensions().xy * 2 - 1;
    RayDesc ray = {float3(0, 0, 0), 0.001, float3(screen, 1), 100};
    Path path = {1, 0};
    TraceRay(scene, RAY_FLAG_NONE, 255, 0, 1, 0, ray, path);
    picture[DispatchRaysIndex().xy] = path.light;
}

[shader("closesthit")] void Mirror(inout Path path, BuiltInTriangleIntersectionAttributes hit)
{
    path.light *= 0.7;
    if (path.bounces++ < 2)
    {
        float3 position = WorldRayOrigin() + RayTCurrent() * WorldRayDirection();
        RayDesc ray = {position, 0.001, reflect(WorldRayDirection(), float3(0, 0, 1)), 100};
        TraceRay(scene, RAY_FLAG_NONE, 255, 0, 1, 0, ray, path);
    }
}

[shader("miss")] void Sky(inout Path path)
{
}
