// One triangle over a target of 2 by 2, with its corners at pixel coordinates (0, 0), (4, 0) and (0, 4).
// dxc barycentrics.vs.dxil: -T vs_6_1 -E VSMain
// dxc barycentrics.ps.dxil: -T ps_6_1 -E PSMain
struct Link { float4 position : SV_Position; nointerpolation float tag : TAG; };

Link VSMain(uint id : SV_VertexID)
{
    Link link = { float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0.5, 1), 10 * (id + 1) };
    return link;
}

float4 PSMain(float4 position : SV_Position, nointerpolation float tag : TAG, float3 weights : SV_Barycentrics) : SV_Target
{
    return float4(weights, GetAttributeAtVertex(tag, 1) + 100 * GetAttributeAtVertex(tag, 2));
}
