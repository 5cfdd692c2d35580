// dxc misses.swapped.dxil: -T lib_6_3 -DPAINT=1 -DSHADE=0
// dxc misses.same.dxil: -T lib_6_3 -DPAINT=0 -DSHADE=0
// dxc misses.past.dxil: -T lib_6_3 -DPAINT=0 -DSHADE=2
struct Paint { float4 color; };
struct Shade { uint isLit; };
RaytracingAccelerationStructure world : register(t0);
RWBuffer<float> Out : register(u0);
RaytracingShaderConfig Sizes = {16, 8};
RaytracingPipelineConfig Depth = {1};
[shader("miss")] void Sky(inout Paint paint) { paint.color = 1; }
[shader("miss")] void Lit(inout Shade shade) { shade.isLit = 1; }
[shader("raygeneration")] void Start()
{
    const RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 100};
    Paint paint = (Paint)0;
    Shade shade = (Shade)0;
    TraceRay(world, 0, 255, 0, 1, PAINT, ray, paint);
    TraceRay(world, 0, 255, 1, 1, SHADE, ray, shade);
    Out[0] = paint.color.x + shade.isLit;
}
