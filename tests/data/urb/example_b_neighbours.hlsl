// The stages around example_b.hlsl.
// dxc example_b.vs.dxil: -T vs_6_0 -E VS
// dxc example_b.ds.dxil: -T ds_6_0 -E DS

struct Point { float3 position : POS; };
struct Patch
{
    float  edges[4]  : SV_TessFactor;
    float  inside[2] : SV_InsideTessFactor;
    float3 centre    : CENTER;
    float4 tint      : TINT;
};

Point VS(Point p) { return p; }

[domain("quad")]
float4 DS(Patch patch, const OutputPatch<Point, 16> points) : SV_Position
{
    return patch.tint * float4(points[5].position, patch.inside[1]);
}
