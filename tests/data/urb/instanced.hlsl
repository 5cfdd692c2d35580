// Two patches in each of three instances and two views, with values that differ in all of them, some 16 bits wide.
// dxc instanced.vs.dxil: -T vs_6_1 -E VS
// dxc instanced.hs.dxil: -T hs_6_0 -E HS
// dxc instanced.ds.dxil: -T ds_6_1 -E DS
// dxc instanced.ps.dxil: -T ps_6_0 -E PS

RWStructuredBuffer<float4> Seen : register(u1);

struct Point { float value : VALUE; min16float fraction : FRACTION; min16int debt : DEBT; uint instance : INSTANCE; };
struct Patch { float edges[2] : SV_TessFactor; float sum : SUM; };

Point VS(float value : VALUE, uint instance : SV_InstanceID, uint view : SV_ViewID)
{
    Point o = { value + 10 * instance + 100 * view, (min16float)(value / 4), (min16int)(-1 - (int)instance), instance };
    return o;
}

Patch Constants(const OutputPatch<Point, 2> points)
{
    Patch o = { 1, 1, points[0].value + points[1].value };
    return o;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("Constants")]
Point HS(InputPatch<Point, 2> points, uint id : SV_OutputControlPointID) { return points[1 - id]; }

[domain("isoline")]
float4 DS(Patch patch, float2 at : SV_DomainLocation, const OutputPatch<Point, 2> p, uint id : SV_PrimitiveID,
          uint view : SV_ViewID) : SV_Position
{
    Seen[(view * 3 + p[0].instance) * 2 + id] = float4(p[0].value, patch.sum, p[1].fraction, p[1].debt);
    return float4(at, 0, 1);
}

float4 PS() : SV_Target { return 1; }
