// Assignments for which DXC writes no debug information, and a store that one build leaves out.
// dxc dropped.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug -DLIMIT=4
// dxc dropped_optimized.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug -DLIMIT=4
// dxc dropped_silent.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug -DLIMIT=1
struct Spot { float2 uv; float size; };
RWStructuredBuffer<float> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    Spot spot = (Spot)0;
    spot.uv = float2(id * 2, id * 3);
    spot.size = id + 1;
    float2x3 grid = float2x3(id, 2, 3, 4, 5, 6);
    grid[id & 1][2] = 9;
    if (id < LIMIT)
        Out[id] = spot.uv.y + grid[1][2];
}
