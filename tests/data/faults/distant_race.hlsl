// Two vertices that are far apart write one word.
// dxc distant_race.vs.dxil: -T vs_6_0 -E main -Zi -Qembed_debug
// dxc distant_race.clean.vs.dxil: -T vs_6_0 -E main -Zi -Qembed_debug -DCLEAN
RWStructuredBuffer<uint> Out : register(u0);

float4 main(uint vertex : SV_VertexID) : SV_Position
{
#ifdef CLEAN
    uint place = vertex != 0;
#else
    uint place = 0;
#endif
    if (vertex % 40000 == 0)
        Out[place] = vertex + 1;  // fault: race
    return float4(9, 9, 0, 1);
}
