// 64-bit textures, atomics on them and on floats, and 64-bit typed buffers from a heap whose accesses do not tell it.
// dxc wide.cs.dxil: -T cs_6_6 -E main

Texture2D<uint64_t> Source : register(t0);
RWTexture2D<uint64_t> Deepest : register(u0);
RWStructuredBuffer<uint64_t> Out : register(u1);
RWTexture2D<float> Swapped : register(u2);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex)
{
    RWTexture2D<uint64_t> summed = ResourceDescriptorHeap[3];
    InterlockedMax(Deepest[uint2(0, 0)], uint64_t(lane) << 32 | 7);
    InterlockedAdd(summed[uint2(0, 0)], 0x80000000);
    if (lane != 0)
        return;
    Deepest[uint2(1, 0)] = Deepest[uint2(1, 0)] + Source[uint2(1, 0)];
    float old;
    InterlockedExchange(Swapped[uint2(0, 0)], 2.5, old);
    Out[2] = old;

    Buffer<uint64_t> measured = ResourceDescriptorHeap[0];
    Buffer<uint64_t2> pairs = ResourceDescriptorHeap[1];
    RWBuffer<uint64_t> cleared = ResourceDescriptorHeap[2];
    uint length;
    measured.GetDimensions(length);
    Out[0] = length;
    Out[1] = pairs[1].x;
    cleared[1] = 0;
}
