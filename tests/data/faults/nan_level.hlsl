// A NaN chooses a mip level. An infinity may, and so may an integer that was clamped.
// dxc nan_level.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug
// dxc nan_level.clean.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug -DCLEAN
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float> Image : register(t0);
SamplerState Point : register(s0);

[numthreads(1, 1, 1)]
void main()
{
#ifdef CLEAN
    float level = log2(Out[1]);
    Out[1] = Image.Load(int3(0, 0, max((int)level, 0)));
#else
    float level = sqrt(Out[1] - 1);  // fault: non-finite
#endif
    Out[0] = Image.SampleLevel(Point, 0.5, level);
}
