// The least normal float is halved, under each denormal mode.
// dxc denormals_flushed.cs.dxil: -T cs_6_2 -E main -denorm ftz
// dxc denormals_kept.cs.dxil: -T cs_6_2 -E main -denorm preserve
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main()
{
    Out[0] = asuint(asfloat(Out[0]) * 0.5);
}
