// A typed buffer of three 16-bit elements has no fourth, though its last word has room for one.
// dxc narrow_end.cs.dxil: -T cs_6_0 -E main
RWStructuredBuffer<uint> Out : register(u0);
RWBuffer<uint> Narrow : register(u1);

[numthreads(1, 1, 1)]
void main()
{
    Narrow[3] = 7;
    DeviceMemoryBarrier();
    Out[0] = Narrow[3] + 100;
}
