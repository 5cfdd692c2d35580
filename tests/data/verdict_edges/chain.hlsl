// Each group reads what the one before it has stored, through the UAV or through an SRV of the same buffer.
// dxc chain.cs.dxil: -T cs_6_0 -E main -DSOURCE=Out -Od -Zi -Qembed_debug
// dxc chain_aliased.cs.dxil: -T cs_6_0 -E main -DSOURCE=Same
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> Same : register(t0);

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID)
{
    uint before = SOURCE[group];
    Out[group + 1] = before + 1;
}
