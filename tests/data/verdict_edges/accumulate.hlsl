// Each thread adds to its own texel, or to what another has stored.
// dxc accumulate.cs.dxil: -T cs_6_0 -E main -DFROM=id.xy
// dxc accumulate_mirrored.cs.dxil: -T cs_6_0 -E main -DFROM=id.yx
RWTexture2D<float> Sum : register(u0);

[numthreads(2, 2, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    Sum[id.xy] = Sum[FROM] + 1;
}
