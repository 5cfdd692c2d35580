// A store races with a read only if it changes the word.
// dxc idle_store.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug
// dxc idle_store.clean.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug -DCLEAN
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID)
{
#ifdef CLEAN
    uint value = 0;
#else
    uint value = 1;
#endif
    if (group == 0)
        Out[0] = value;
    else
        Out[1] = Out[0] + 1;  // fault: race
}
