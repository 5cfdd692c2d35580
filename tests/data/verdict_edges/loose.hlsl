// Results that rounding could make NaN, and a texel that no filter blends.
// dxc loose.cs.dxil: -T cs_6_0 -E main
RWStructuredBuffer<float> Out : register(u0);
RWStructuredBuffer<float> Texel : register(u1);
Texture2D<float> Image : register(t0);
SamplerState Point : register(s0);

[numthreads(1, 1, 1)]
void main()
{
    Out[0] = sqrt(sin(Out[0])) + 1;
    Texel[0] = Image.SampleLevel(Point, 0.25, 0);
}
