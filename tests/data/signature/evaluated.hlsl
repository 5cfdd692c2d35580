// Reads that DXC's usage masks miss, and a mesh shader with outputs that nothing reads.
// dxc evaluated.ms.dxil: -T ms_6_5 -E MSMain
// dxc evaluated.ps.dxil: -T ps_6_5 -E PSMain

struct Vertex
{
    float4 position : SV_Position;
    float4 unread   : UNREAD;
    float2 uv       : TEXCOORD;
    nointerpolation float corner : CORNER;
    float3 weights[2] : WEIGHT;
};

struct Primitive
{
    uint4 debug    : DEBUG;
    uint  material : MATERIAL;
    bool  isCulled : SV_CullPrimitive;
};

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void MSMain(uint thread : SV_GroupIndex, out vertices Vertex corners[3], out primitives Primitive faces[1],
            out indices uint3 triangles[1])
{
    SetMeshOutputCounts(3, 1);
    Vertex corner = { float4(thread & 1, thread >> 1, 0, 1), sin(thread.xxxx), thread.xx, thread, thread.xxx, 1, 2, 3 };
    corners[thread] = corner;
    Primitive face = { thread.xxxx * 7, 5, false };
    faces[0] = face;
    triangles[0] = uint3(0, 1, 2);
}

float4 PSMain(float2 uv : TEXCOORD, nointerpolation float corner : CORNER, float3 weights[2] : WEIGHT,
              uint material : MATERIAL) : SV_Target
{
    return float4(EvaluateAttributeCentroid(uv).y, GetAttributeAtVertex(corner, 1), weights[1].x, weights[material].z);
}
