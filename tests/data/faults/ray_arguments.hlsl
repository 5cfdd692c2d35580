// A ray is given a buffer for its scene, and a TMax that nothing set.
// dxc ray_arguments.cs.dxil: -T cs_6_6 -E main -Zi -Qembed_debug
// dxc ray_arguments.clean.cs.dxil: -T cs_6_6 -E main -Zi -Qembed_debug -DCLEAN
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main()
{
    RayDesc ray;
    ray.Origin = 0;
    ray.Direction = float3(0, 0, 1);
    ray.TMin = 0;
#ifdef CLEAN
    RaytracingAccelerationStructure scene = ResourceDescriptorHeap[1];
    ray.TMax = 9;
#else
    RaytracingAccelerationStructure scene = ResourceDescriptorHeap[Out[1]];
#endif
    [branch] if (Out[1])
        ray.TMax = Out[0];
    RayQuery<0> query;
    query.TraceRayInline(scene, 0, 255, ray);  // fault: descriptor // fault: uninitialized
    query.Proceed();
    Out[0] = query.CommittedStatus();
}
