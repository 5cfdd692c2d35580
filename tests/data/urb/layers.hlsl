// The vertex header's array indices from a DS, and a GS that cuts its strips.
// dxc layers.ds.dxil: -T ds_6_0 -E DS
// dxc layers.gs.dxil: -T gs_6_0 -E GS

struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Vertex
{
    float4 position : SV_Position;
    float3 colour : COLOUR;
    uint layer : SV_RenderTargetArrayIndex;
    uint viewport : SV_ViewportArrayIndex;
};

[domain("tri")]
Vertex DS(Patch patch, float3 at : SV_DomainLocation, uint id : SV_PrimitiveID)
{
    Vertex o = { at, 1, at * patch.edges[id], id, 1 };
    return o;
}

[maxvertexcount(3)]
void GS(triangle Vertex corners[3], inout LineStream<Vertex> lines)
{
    lines.Append(corners[2]);
    lines.RestartStrip();
}
