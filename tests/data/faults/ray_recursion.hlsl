// A miss shader traces on for as long as its payload says, which is once more than the pipeline allows.
// dxc ray_recursion.lib.dxil: -T lib_6_3 -Zi -Qembed_debug -DBOUNCES=3
// dxc ray_recursion.clean.lib.dxil: -T lib_6_3 -Zi -Qembed_debug -DBOUNCES=2
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<uint> Out : register(u0);
struct Payload { uint depth; };
RaytracingShaderConfig Sizes = { 4, 8 };
RaytracingPipelineConfig Depth = { 2 };
static const RayDesc kAway = { float3(9, 9, -1), 0, float3(0, 0, 1), 10 };

[shader("miss")] void Miss(inout Payload payload)
{
    if (++payload.depth < BOUNCES)
        TraceRay(Scene, 0, 0xff, 0, 0, 0, kAway, payload);  // fault: recursion
}

[shader("raygeneration")] void Generate()
{
    Payload payload = { 0 };
    TraceRay(Scene, 0, 0xff, 0, 0, 0, kAway, payload);
    Out[0] = payload.depth;
}
