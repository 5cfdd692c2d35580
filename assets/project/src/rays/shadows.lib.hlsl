// dxc -T lib_6_3
#include "rays.hlsli"

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float> mask : register(u0);

[shader("raygeneration")] void Trace()
{
    const RayDesc ray = {float3(DispatchRaysIndex().xy, 0).xzy, 0.01, float3(0, 1, 0), 1000};
    Shadow shadow = {0};
    TraceRay(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 255, 0, 1, 0, ray, shadow);
    mask[DispatchRaysIndex().xy] = shadow.light;
}

[shader("miss")] void Lit(inout Shadow shadow) { shadow.light = 1; }
