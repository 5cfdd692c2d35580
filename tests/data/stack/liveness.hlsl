// What is and is not kept across a call. There are no subobjects, so hit-group types and the depth are assumed.
// dxc liveness.lib.dxil: -T lib_6_6

struct Payload { float value; };
struct Wide { float4 a, b; };
RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float4> values : register(u0);
cbuffer Constants { uint count; float gain; };

float trace(float start)
{
    RayDesc ray = { float3(start, 0, 0), 0, float3(0, 0, 1), 100 };
    Payload payload = { 0 };
    TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    return payload.value;
}

[shader("raygeneration")] void Recomputed()
{
    uint x = DispatchRaysIndex().x;
    values[x] = trace(x + gain) * gain;
}

[shader("raygeneration")] void Loop()
{
    float sum = 0;
    [loop] for (uint bounce = 0; bounce < count; ++bounce)
        sum += trace(1);
    values[0] = sum;
}

[shader("raygeneration")] void Arrays()
{
    float before[8] = (float[8])0;
    float after[4] = (float[4])0;
    before[count] = 1;
    after[count] = 2;
    float result = trace(before[DispatchRaysIndex().x]);
    values[0] = after[(uint)result];
}

[shader("closesthit")] void SystemValues(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    float result = trace(RayTMin());
    payload.value = result * hit.barycentrics.y + WorldRayOrigin().z + InstanceID();
}

[shader("closesthit")] void Unused(inout Payload payload, Wide attributes) { payload.value = 1; }

[shader("miss")] void Forward(inout Payload payload) { CallShader(0, payload); }

[noinline] float scaledTrace(float scale) { return trace(0) * scale; }

[shader("miss")] void Helper(inout Payload payload)
{
    float kept = values[1].x;
    payload.value = scaledTrace(kept * 3) + kept;
}
