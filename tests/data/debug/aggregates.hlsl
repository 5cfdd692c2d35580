// An array of structs and a matrix, with and without optimization, and with one constant changed.
// dxc aggregates.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug -DSCALE=1
// dxc aggregates_optimized.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug -DSCALE=1
// dxc aggregates_edited.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug -DSCALE=1.5
struct Lamp { float2 place; int power; };
RWStructuredBuffer<float> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    Lamp lamps[3];
    [loop] for (int i = 0; i < 3; ++i)
    {
        lamps[i].place = float2(id + i, i);
        lamps[i].power = 10 + i;
    }
    float scale = float(id) * SCALE;
    float2x2 turn = float2x2(1, scale, 3, scale * 2);
    float2 moved = mul(turn, lamps[id % 3].place);
    float unused = moved.x * 7;
    float sum = moved.x + moved.y + lamps[id % 3].power;
    Out[id] = sum;
}
