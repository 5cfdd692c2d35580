// Isolines, with four points in and two out.
// dxc example_c.vs.dxil: -T vs_6_0 -E VS
// dxc example_c.hs.dxil: -T hs_6_0 -E HS
// dxc example_c.ds.dxil: -T ds_6_0 -E DS

struct Source { float4 a : A; float4 b : B; float4 c : C; };
struct Point { float4 place : PLACE; float2 bend : BEND; };
struct Patch { float edges[2] : SV_TessFactor; float width : WIDTH; };

Source VS(Source s) { return s; }

Patch Constants(InputPatch<Source, 4> points)
{
    Patch o = { 8, points[3].b.x, points[3].c.y };
    return o;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("Constants")]
Point HS(InputPatch<Source, 4> points, uint id : SV_OutputControlPointID)
{
    Point o = { points[id].a, 1, 2 };
    return o;
}

[domain("isoline")]
float4 DS(Patch patch, const OutputPatch<Point, 2> points) : SV_Position
{
    return float4(points[1].bend * patch.width, patch.edges[0], patch.edges[1]);
}
