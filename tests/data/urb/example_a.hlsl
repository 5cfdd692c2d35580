// Triangles with three rows for each point, and nothing but factors for the patch.
// dxc example_a.vs.dxil: -T vs_6_0 -E VS
// dxc example_a.hs.dxil: -T hs_6_0 -E HS
// dxc example_a.ds.dxil: -T ds_6_0 -E DS

struct Point { float4 position : SV_Position; float3 normal : NORMAL; float2 uv : UV; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Point VS(float4 position : POSITION)
{
    Point o = { position, position.zyx, position.wx };
    return o;
}

Patch Constants(InputPatch<Point, 3> points)
{
    Patch o = { 1, 2, 3, points[2].normal.z };
    return o;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("Constants")]
Point HS(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }

[domain("tri")]
float4 DS(Patch patch, const OutputPatch<Point, 3> points) : SV_Position { return float4(points[2].normal, patch.inside); }
