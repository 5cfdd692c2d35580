// Quads with clip distances, and with run-time indices into rows, points and factors.
// dxc example_d.vs.dxil: -T vs_6_0 -E VS
// dxc example_d.hs.dxil: -T hs_6_0 -E HS
// dxc example_d.ds.dxil: -T ds_6_0 -E DS

cbuffer Indices { uint i, j, k, v; };

struct Point { float4 position : SV_Position; float2 clip : SV_ClipDistance; float4 t[3] : T; };
struct Patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float4 w[2] : W; };

Point VS(float4 p : POSITION)
{
    Point o = { p, p.xy, p * 2, p * 3, p * 4 };
    return o;
}

void Constants(InputPatch<Point, 4> points, out Patch o)
{
    o.edges[i] = points[1].clip.y;
    o.inside[0] = 2;
    o.inside[1] = 3;
    o.w[k] = 5;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("Constants")]
void HS(InputPatch<Point, 4> points, uint id : SV_OutputControlPointID, out Point o)
{
    o.position = 1;
    o.clip = 2;
    o.t[j] = points[v].t[j];
}

[domain("quad")]
float4 DS(Patch patch, const OutputPatch<Point, 4> points) : SV_Position
{
    return points[3].t[2] + points[v].t[j] + patch.w[1];
}
