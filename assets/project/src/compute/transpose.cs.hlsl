// dxc -T cs_6_0 -E main
// permute PADDED=0,1
#include "post.hlsli"

RWTexture2D<float> result : register(u0);
// Without the extra column, the lanes that read one column all meet in one bank.
groupshared float tile[32][32 + PADDED];

[numthreads(32, 32, 1)]
void main(uint2 group : SV_GroupID, uint2 thread : SV_GroupThreadID)
{
    tile[thread.y][thread.x] = source[32 * group + thread].r;
    GroupMemoryBarrierWithGroupSync();
    result[32 * group.yx + thread] = tile[thread.x][thread.y];
}
