// An array of ray queries, with template flags, a candidate that is refused and a procedural hit.
// dxc queries.cs.dxil: -T cs_6_5 -E main

RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    RayDesc ray = { float3(i * 2 + 0.25, 0.5, 0), 0, float3(0, 0, 1), 100 };
    RayQuery<RAY_FLAG_FORCE_NON_OPAQUE> queries[2];
    uint which = i & 1;
    queries[which].TraceRayInline(Scene, RAY_FLAG_NONE, 0xFF, ray);
    while (queries[which].Proceed())
    {
        if (queries[which].CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE)
            queries[which].CommitProceduralPrimitiveHit(7.5);
        else if (queries[which].CandidatePrimitiveIndex() == 0)
            queries[which].CommitNonOpaqueTriangleHit();
    }
    uint status = queries[which].CommittedStatus();
    uint id = queries[which].CommittedInstanceID();  // undefined after a miss, but harmless
    float shift = queries[which].CommittedObjectToWorld3x4()._34;
    Out[i] = status == COMMITTED_NOTHING ? -1 : float4(status, queries[which].CommittedRayT(), id, shift);
}
