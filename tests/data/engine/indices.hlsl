// dxc indices.uniform.dxil: -T cs_6_6 -E Uniform
// dxc indices.uniform.od.dxil: -T cs_6_6 -E Uniform -Od
// dxc indices.varying.dxil: -T cs_6_6 -E Varying -Zi -Qembed_debug
// dxc indices.idle.dxil: -T cs_6_6 -E Idle -Zi -Qembed_debug
Buffer<uint> tables[] : register(t0, space1);
Buffer<uint> list : register(t0);
RWBuffer<uint> Out : register(u0);
cbuffer Draw { uint chosen; uint count; };

[numthreads(64, 1, 1)] void Uniform(uint3 thread : SV_DispatchThreadID, uint group : SV_GroupID)
{
    uint sum = tables[chosen][thread.x] + tables[group][0] + tables[thread.y][0] + tables[list[group]][0];
    sum += tables[WaveReadLaneFirst(thread.x)][0] + tables[WaveReadLaneAt(thread.x, 3)][0];
    sum += tables[NonUniformResourceIndex(thread.x)][0];
    for (uint index = 0; index < count; ++index)
        sum += tables[index][1];
    Out[thread.x] = sum;
}

[numthreads(64, 1, 1)] void Varying(uint thread : SV_DispatchThreadID)
{
    uint sum = tables[list[thread]][0];
    Buffer<uint> fromHeap = ResourceDescriptorHeap[WaveGetLaneIndex()];
    sum += fromHeap[0];
    uint picked = chosen;
    [branch] if (thread > 7)
        picked = list[0];
    Out[thread] = sum + tables[picked][1];
}

[numthreads(64, 1, 1)] void Idle(uint thread : SV_DispatchThreadID)
{
    if (0)
        Out[thread] = 1;
}
