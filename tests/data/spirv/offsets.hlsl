// A computed offset counts texels of each level that is read, and only its low bits count. Texel i of level m of the
// texture holds 100 m + i.
// dxc offsets.cs.dxil: -T cs_6_7 -E main

Texture2D<float> Levels : register(t0);
StructuredBuffer<int> Steps : register(t1);
SamplerState Nearest : register(s0);
SamplerState Blending : register(s1);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(2, 2, 1)]
void main(uint2 thread : SV_GroupThreadID)
{
    int one = Steps[0], seventeen = Steps[1], sixtyFive = Steps[2];
    float2 corner = 0.125, at = corner + thread * 0.25;  // one texel of level 1 apart
    float implicit = Levels.Sample(Nearest, at, int2(one, 0));
    float biased = Levels.SampleBias(Nearest, at, 1, int2(0, one));
    if (any(thread))
        return;
    Out[0] = implicit;
    Out[1] = biased;
    Out[2] = Levels.SampleGrad(Nearest, corner, float2(0.25, 0), float2(0, 0.25), int2(one, 2));
    Out[3] = Levels.SampleLevel(Nearest, corner, 1.75, int2(one, 0));
    Out[4] = Levels.SampleLevel(Nearest, corner, 9, int2(one, 0));
    Out[5] = Levels.SampleLevel(Blending, 0.25, 1.5, int2(one, 0));
    Out[6] = Levels.SampleLevel(Nearest, 0.625, 1, int2(seventeen, -one));
    Out[7] = Levels.Load(int3(0, 0, 1), int2(seventeen, 0));
    Out[8] = Levels.GatherRed(Nearest, corner, int2(sixtyFive, 0)).w;
}
