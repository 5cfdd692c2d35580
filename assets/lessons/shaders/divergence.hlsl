// One wave of 32 threads, which part at a branch and in a loop.
//
// dxc divergence.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug

RWStructuredBuffer<uint> results : register(u0);

[numthreads(32, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    uint total = lane * 2;
    if (lane % 4 == 3)
        total += 100;
    for (uint trip = 0; trip < lane / 8; ++trip)
        total += 10;
    results[lane] = total;
}
