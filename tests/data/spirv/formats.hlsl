// Typed buffers of 16-bit integers that are read and written as floats, and views that only some formats fit.
// dxc formats.cs.dxil: -T cs_6_6 -E main

Buffer<unorm float> Unorm : register(t0);
Buffer<snorm float> Snorm : register(t1);
Buffer<float> Floats : register(t2);
Buffer<uint> Integers : register(t3);
Buffer<uint2> Words : register(t4);
RWStructuredBuffer<float> Out : register(u0);
RWBuffer<unorm float> UnormOut : register(u1);
RWBuffer<uint> Sum : register(u2);
RWTexture2D<uint64_t> Wide : register(u3);
RWTexture2D<uint> Count : register(u4);

[numthreads(1, 1, 1)]
void main()
{
    RWBuffer<snorm float> snormOut = ResourceDescriptorHeap[0];
    Buffer<uint2> pairs = ResourceDescriptorHeap[1];
    RWTexture2D<uint64_t> wide = ResourceDescriptorHeap[2];
    Buffer<snorm float> chosen = ResourceDescriptorHeap[Integers[0]];
    for (uint i = 0; i < 4; ++i) {
        Out[i] = Unorm[i];
        Out[4 + i] = Snorm[i];
    }
    for (uint j = 0; j < 6; ++j) {
        UnormOut[j] = Floats[j];
        snormOut[j] = Floats[j];
    }
    Out[8] = Words[0].x;
    Out[9] = pairs[1].x;
    Out[10] = chosen[0];
    InterlockedAdd(Sum[0], 0x10001);
    InterlockedAdd(Count[uint2(0, 0)], 1);
    Wide[uint2(0, 0)] = 0x100000002ull;
    wide[uint2(0, 0)] = 0x300000004ull;
}
