// In a group of even width and height, derivatives pair each thread with its neighbours in x and y, and its three
// kinds of ID agree.
// dxc quads.cs.dxil: -T cs_6_6 -E main

RWStructuredBuffer<float> Out : register(u0);

[numthreads(6, 4, 2)]
void main(uint3 local : SV_GroupThreadID, uint index : SV_GroupIndex, uint3 global : SV_DispatchThreadID)
{
    float2 squares = local.xy * local.xy;
    float slopes = ddx_fine(squares.x) + 10 * ddy_fine(squares.y);
    if (global.x >= 6)
        Out[index] = slopes + 100 * global.x + 10000 * global.y + 100000 * global.z;
}
