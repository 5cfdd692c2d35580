// Builds that store the same numbers, each in another place or another way. The last only reorders two stores.
// dxc stores.cs.dxil: -T cs_6_0 -E main -DEDIT=0
// dxc stores_1.cs.dxil: -T cs_6_0 -E main -DEDIT=1
// dxc stores_2.cs.dxil: -T cs_6_0 -E main -DEDIT=2
// dxc stores_3.cs.dxil: -T cs_6_0 -E main -DEDIT=3
// dxc stores_4.cs.dxil: -T cs_6_0 -E main -DEDIT=4
// dxc stores_5.cs.dxil: -T cs_6_0 -E main -DEDIT=5
struct Pair { uint first, second, third; };
RWStructuredBuffer<Pair> Pairs : register(u0);
RWStructuredBuffer<uint> Lists[2] : register(u1);

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID)
{
    if (EDIT == 5)
        Pairs[group].third = 7;
    if (EDIT == 1)
        Pairs[group].second = 7;
    else
        Pairs[group].first = 7;
    if (EDIT != 5)
        Pairs[group].third = 7;
    Lists[EDIT == 2][group] = 7;
    if (EDIT == 3)
        InterlockedMax(Lists[0][1], 7);
    else
        InterlockedAdd(Lists[0][1], 7);
    if (EDIT != 4)
        Pairs.IncrementCounter();
}
