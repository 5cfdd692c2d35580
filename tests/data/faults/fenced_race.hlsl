// A barrier that waits for no thread orders a wave's lanes only where it stands between them.
// dxc fenced_race.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug
// dxc fenced_race.clean.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug -DCLEAN
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(32, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    Out[lane] = lane + 1;
#ifdef CLEAN
    DeviceMemoryBarrier();
#endif
    Out[32 + lane] = Out[31 - lane];  // fault: race
    DeviceMemoryBarrier();
}
