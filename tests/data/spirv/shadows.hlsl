// Comparisons with a texture that is always the same and with one that each thread chooses, and a plain load from the
// first.
// dxc shadows.cs.dxil: -T cs_6_0 -E main

Texture2D<float> Maps[2] : register(t0);
SamplerComparisonState Less : register(s0);
RWStructuredBuffer<float3> Out : register(u0);

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    Out[i] = float3(Maps[0].SampleCmpLevelZero(Less, 0.5, 0.125 + 0.25 * i),
                    Maps[NonUniformResourceIndex(i)].SampleCmpLevelZero(Less, 0.5, 0.5), Maps[0].Load(0));
}
