// Pairs of stores that meet in one word under two spellings. Each later build swaps one pair.
// dxc overlap.cs.dxil: -T cs_6_0 -E main -DSWAP=0
// dxc overlap_1.cs.dxil: -T cs_6_0 -E main -DSWAP=1
// dxc overlap_2.cs.dxil: -T cs_6_0 -E main -DSWAP=2
// dxc overlap_3.cs.dxil: -T cs_6_0 -E main -DSWAP=3
RWStructuredBuffer<uint4> Quads : register(u0);
RWByteAddressBuffer Twins[2] : register(u1);

#define PAIR(number, first, second) if (SWAP == number) { second; first; } else { first; second; }

[numthreads(1, 1, 1)]
void main()
{
    PAIR(1, Quads[0].y = 1, InterlockedAdd(Quads[0].y, 5))
    PAIR(2, Twins[0].Store2(0, uint2(1, 2)), Twins[0].Store(4, 9))
    PAIR(3, Twins[0].Store(8, 1), Twins[1].Store(8, 2))
}
