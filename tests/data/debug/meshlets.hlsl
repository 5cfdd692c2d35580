// Two threads fill a payload, and each mesh group reads the part of one.
// dxc meshlets.as.dxil: -T as_6_5 -E Launch -Od -Zi -Qembed_debug
// dxc meshlets.ms.dxil: -T ms_6_5 -E Build -Od -Zi -Qembed_debug
struct Sizes { float each[2]; };
groupshared Sizes sizes;

[numthreads(2, 1, 1)]
void Launch(uint thread : SV_GroupThreadID)
{
    sizes.each[thread] = thread * 4 + 3;
    DispatchMesh(2, 1, 1, sizes);
}

struct Corner { float4 position : SV_Position; };

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void Build(uint thread : SV_GroupThreadID, uint group : SV_GroupID, in payload Sizes given,
           out vertices Corner corners[3], out indices uint3 triangles[1])
{
    SetMeshOutputCounts(3, 1);
    float size = given.each[group];
    corners[thread].position = float4(thread == 2 ? size : -1, thread == 1 ? size : -1, 0, 1);
    triangles[0] = uint3(0, 1, 2);
}
