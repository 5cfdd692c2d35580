// Every link carries something that the next stage does not need, and some of it only dies once a later stage is pruned.
// dxc five_stages.vs.dxil: -T vs_6_0 -E VSMain
// dxc five_stages.hs.dxil: -T hs_6_0 -E HSMain
// dxc five_stages.ds.dxil: -T ds_6_0 -E DSMain
// dxc five_stages.gs.dxil: -T gs_6_0 -E GSMain
// dxc five_stages.ps.dxil: -T ps_6_0 -E PSMain

Texture2D<float> heat : register(t0);
cbuffer Settings : register(b0) { uint layer; }

struct Knot
{
    float  detail   : DETAIL;  // only the patch-constant function reads it, from the output patch
    float  glow     : GLOW;    // travels to the pixel shader, which ignores it
    float3 place    : PLACE;
    float4 uv       : TEXCOORD;  // only xy reach the image
    float2 bands[2] : BAND;
};

Knot VSMain(float3 place : POSITION, float4 uv : TEXCOORD)
{
    Knot knot = { place.z * 8, heat.Load(int3(uv.xy * 64, 0)), place, uv * 2, { uv.xy, uv.wz } };
    return knot;
}

struct Factors
{
    float  edges[3] : SV_TessFactor;
    float  inside   : SV_InsideTessFactor;
    float4 spare    : SPARE;
    float3 centre   : CENTRE;
};

Factors PerPatch(OutputPatch<Knot, 3> knots)
{
    Factors factors = { 2, 3, 4, knots[0].detail, knots[1].place.xyzz, knots[2].place / 3 };
    return factors;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("PerPatch")]
Knot HSMain(InputPatch<Knot, 3> knots, uint which : SV_OutputControlPointID)
{
    return knots[which];
}

struct Corner
{
    float4 position : SV_Position;
    float  glow     : GLOW;
    float  clip     : SV_ClipDistance;
    float4 uv       : TEXCOORD;
    float2 bands[2] : BAND;
};

[domain("tri")]
Corner DSMain(Factors factors, float3 at : SV_DomainLocation, const OutputPatch<Knot, 3> knots)
{
    Corner corner;
    corner.position = float4(knots[0].place * at.x + factors.centre, 1);
    corner.glow = knots[0].glow * at.y;
    corner.clip = at.z;
    corner.uv = knots[1].uv;
    corner.bands = knots[2].bands;
    return corner;
}

struct Fragment
{
    Corner corner;
    uint slice : SV_RenderTargetArrayIndex;
};

[maxvertexcount(3)]
void GSMain(triangle Corner corners[3], inout TriangleStream<Fragment> stream)
{
    for (uint i = 0; i < 3; ++i) {
        Fragment fragment = { corners[i], layer };
        stream.Append(fragment);
    }
}

float4 PSMain(Corner corner, bool isFront : SV_IsFrontFace) : SV_Target
{
    return float4(corner.uv.xy, corner.bands[layer]) * (isFront ? 1 : 0.5);
}
