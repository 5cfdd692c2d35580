// The first thread clears a counter, and the others count without waiting for that.
// dxc cleared_counter.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug
// dxc cleared_counter.clean.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug -DCLEAN
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint count;

[numthreads(256, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    if (id == 0)
        count = 0;  // fault: race
#ifdef CLEAN
    GroupMemoryBarrierWithGroupSync();
#endif
    InterlockedAdd(count, 1);  // fault: race
    GroupMemoryBarrierWithGroupSync();
    Out[id] = count;
}
