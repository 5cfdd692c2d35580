// 16-bit values, a root signature, and a view that only the hull shader knows about.
// dxc narrow.vs.dxil: -T vs_6_2 -E VS -enable-16bit-types
// dxc narrow.hs.dxil: -T hs_6_6 -E HS -enable-16bit-types
// dxc narrow.ds.dxil: -T ds_6_8 -E DS -enable-16bit-types
// dxc minimum.vs.dxil: -T vs_6_0 -E VS
// dxc minimum.hs.dxil: -T hs_6_1 -E HS
// dxc minimum.ds.dxil: -T ds_6_0 -E DS

#define ROOT "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0, space = 1000)"
cbuffer Scale : register(b0, space1000) { float scale; };

struct Point { float4 position : POSITION; min16float2 uv : UV; min16int offset : OFFSET; min16uint code : CODE; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; min16float fade : FADE; };

[RootSignature(ROOT)]
Point VS(float4 position : POSITION, uint instance : SV_InstanceID)
{
    Point o = { position * scale, (min16float2)position.xy, -(min16int)instance, (min16uint)instance };
    return o;
}

Patch Constants(InputPatch<Point, 3> points, uint view : SV_ViewID)
{
    Patch o = { 1, 1, 1, 1, points[1].uv.x + (min16float)view };
    return o;
}

[RootSignature(ROOT)] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("Constants")]
Point HS(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[2 - id]; }

[RootSignature(ROOT)] [domain("tri")]
float4 DS(Patch patch, const OutputPatch<Point, 3> p) : SV_Position
{
    return p[0].position + float4(p[1].uv * patch.fade, p[2].offset, p[2].code);
}
