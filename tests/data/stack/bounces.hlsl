// A procedural closest-hit shader with two payloads of different alignment and two sets of spills.
// dxc bounces.lib.dxil: -T lib_6_3

struct Shadow { uint isLit; };
struct Bounce { double weight; float distance; };
struct Normal { float3 direction; };
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float> values : register(u0);

ProceduralPrimitiveHitGroup Sphere = { "Cutout", "Hit", "Intersect" };
RaytracingPipelineConfig depth = { 3 };

static const RayDesc kRay = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };

[shader("raygeneration")] void RayGen()
{
    Bounce bounce = (Bounce)0;
    TraceRay(scene, 0, 0xFF, 0, 1, 0, kRay, bounce);
    values[0] = bounce.distance;
}

[shader("intersection")] void Intersect()
{
    Normal normal = { ObjectRayDirection() };
    ReportHit(1, 0, normal);
}

[shader("anyhit")] void Cutout(inout Bounce bounce, Normal normal) { if (normal.direction.x > 0.5) IgnoreHit(); }
[shader("miss")] void Miss(inout Bounce bounce) { bounce.distance = 1; }

[shader("closesthit")] void Hit(inout Bounce result, Normal normal)
{
    float3 light = float3(values[1], values[2], values[3]);
    bool isFront = normal.direction.z > 0;
    Shadow shadow = { isFront };
    TraceRay(scene, 0, 0xFF, 0, 1, 0, kRay, shadow);

    float brightness = isFront ? dot(light, shadow.isLit) : 0;
    double weight = result.weight * 2;
    result.weight = weight;
    result.distance = brightness;
    Bounce bounce = (Bounce)0;
    TraceRay(scene, 0, 0xFF, 0, 1, 0, kRay, bounce);
    result.weight = weight * bounce.weight;
    result.distance = brightness + bounce.distance;
}
