// Local arrays that DXC splits by component, and whose names only the debug information keeps.
// dxc split_arrays.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug
RWStructuredBuffer<float2> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint thread : SV_DispatchThreadID)
{
    float2 taps[16];
    float weights[4];
    [loop] for (uint i = 0; i < 16; ++i) {
        taps[i] = Out[i];
        weights[i & 3] = Out[i + 16].x;
    }
    Out[0] = taps[thread] * weights[thread];
}
