// dxc -T ms_6_5 -E main
#include "scene.hlsli"

StructuredBuffer<Vertex> corners : register(t0);

[numthreads(32, 1, 1)] [outputtopology("triangle")]
void main(uint group : SV_GroupID, uint lane : SV_GroupIndex, out vertices Surface surfaces[30], out indices uint3 faces[10])
{
    SetMeshOutputCounts(30, 10);
    if (lane < 30)
        surfaces[lane] = place(corners[30 * group + lane]);
    if (lane < 10)
        faces[lane] = 3 * lane + uint3(0, 1, 2);
}
