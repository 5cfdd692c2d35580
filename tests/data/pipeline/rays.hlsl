// A library without configs or root signatures, which tests add as the application would. The hit shader traces only
// under a condition. The second build has payload access qualifiers.
// dxc rays.lib.dxil: -T lib_6_3
// dxc rays.qualified.dxil: -T lib_6_7 -DQUALIFIED
#ifdef QUALIFIED
struct [raypayload] Payload { float4 color : read(caller, closesthit) : write(caller, closesthit); };
#else
struct Payload { float4 color; };
struct Shadow { float lit; };
struct Sphere { float3 normal; };
[shader("anyhit")] void Cutout(inout Shadow shadow, Sphere hit) { shadow.lit = hit.normal.z; }
#endif
RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u0);
TriangleHitGroup Group = { "", "Hit" };

static const RayDesc kRay = { float3(0, 0, 0), 0, float3(0, 0, 1), 100 };

[shader("raygeneration")]
void Camera() {
    Payload payload = { float4(0, 0, 0, 0) };
    TraceRay(scene, 0, 255, 0, 1, 0, kRay, payload);
    image[DispatchRaysIndex().xy] = payload.color;
}

[shader("closesthit")]
void Hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.color.w += 1;
    if (payload.color.w < 2)
        TraceRay(scene, 0, 255, 0, 1, 0, kRay, payload);
}
