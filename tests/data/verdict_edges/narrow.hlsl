// A texel that lies between two halves, and a store whose sign the code does not give.
// dxc narrow_sample.cs.dxil: -T cs_6_2 -E sample -enable-16bit-types
// dxc narrow_store.cs.dxil: -T cs_6_0 -E store
RWStructuredBuffer<float> Texel : register(u1);
RWStructuredBuffer<min16uint> Out : register(u0);
Texture2D<half> Image : register(t0);
SamplerState Point : register(s0);

[numthreads(1, 1, 1)]
void sample()
{
    Texel[0] = Image.SampleLevel(Point, 0.25, 0);
}

[numthreads(1, 1, 1)]
void store(uint group : SV_GroupID)
{
    Out[0] = min16uint(group + 40000);
}
