// A scene from past the end of the heap, beside one from a local root argument; and a NaN that ties in a maximum.
// dxc two_scenes.lib.dxil: -T lib_6_6
// dxc nan_tie.cs.dxil: -T cs_6_6 -E tie
RWStructuredBuffer<uint> Out : register(u0);
RaytracingAccelerationStructure Local : register(t0, space1);

LocalRootSignature arguments = {"SRV(t0, space=1)"};
SubobjectToExportsAssociation association = {"arguments", "Launch"};
RaytracingShaderConfig sizes = {4, 8};
RaytracingPipelineConfig depth = {1};

struct Payload { uint hasMissed; };

[shader("miss")]
void Miss(inout Payload payload)
{
    payload.hasMissed = 1;
}

[shader("raygeneration")]
void Launch()
{
    RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 9};
    Payload payload = {0};
    RaytracingAccelerationStructure fromHeap = ResourceDescriptorHeap[Out[1] + 1];
    TraceRay(fromHeap, 0, 255, 0, 0, 0, ray, payload);
    TraceRay(Local, 0, 255, 0, 0, 0, ray, payload);
    Out[0] = payload.hasMissed;
}

[numthreads(1, 1, 1)]
void tie()
{
    Out[max((int)sqrt(Out[1] - 1.0), 0)] = 7;
}
