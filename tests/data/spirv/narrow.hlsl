// Typed buffers in 16-bit and 64-bit formats and with three components, and group memory that mixes widths.
// dxc narrow.cs.dxil: -T cs_6_2 -E main -enable-16bit-types

Buffer<float3> Halves : register(t0);
Buffer<int> Shorts : register(t1);
RWBuffer<float3> OutHalves : register(u0);
RWBuffer<int> OutShorts : register(u1);
RWStructuredBuffer<uint> Out : register(u2);
Buffer<double2> Pairs : register(t2);
RWBuffer<double> Sums : register(u3);

struct Mixed { uint16_t low; uint16_t high; uint word; uint64_t wide; };
groupshared Mixed mixed[3];

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    OutHalves[i] = Halves[i].zyx * 2;
    OutShorts[i] = Shorts[i] * 100;
    Sums[i] = Pairs[i].x + Pairs[i].y;

    Mixed mine = { uint16_t(i + 1), uint16_t(i + 10), i + 100, uint64_t(i + 1) << 32 };
    mixed[i] = mine;
    GroupMemoryBarrierWithGroupSync();
    Mixed next = mixed[(i + 1) % 3];
    Out[i] = next.low + next.high + next.word + uint(next.wide >> 32) * 1000;
}
