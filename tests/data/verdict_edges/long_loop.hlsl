// It stores only after more instructions than a recording holds.
// dxc long_loop.cs.dxil: -T cs_6_0 -E main
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main()
{
    uint value = Out[0];
    [loop] for (uint round = 0; round < 400000; ++round)
        value = value * 3 + round;
    Out[0] = value;
}
