// A barrier on a node's record orders no UAV.
// dxc record_barrier.lib.dxil: -T lib_6_8
RWStructuredBuffer<uint> Out : register(u0);
struct Record { uint unused; };

[Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)] [NumThreads(64, 1, 1)] [NodeIsProgramEntry]
void Mirror(RWDispatchNodeInputRecord<Record> record, uint thread : SV_GroupIndex)
{
    Out[thread] = thread + 1;
    Barrier(record, GROUP_SYNC | GROUP_SCOPE);
    Out[64 + thread] = Out[63 - thread];
}
