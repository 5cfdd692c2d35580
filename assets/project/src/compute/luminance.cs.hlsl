// dxc -T cs_6_0 -E main
#include "post.hlsli"

RWByteAddressBuffer histogram : register(u0);
groupshared uint counts[64];

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint lane : SV_GroupIndex)
{
    counts[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(counts[uint(saturate(brightness(source[pixel].rgb) * exposure) * 63)], 1);
    GroupMemoryBarrierWithGroupSync();
    histogram.InterlockedAdd(4 * lane, counts[lane]);
}
