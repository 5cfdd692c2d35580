// A value that enters a loop undefined keeps what the last pass gave it, in nested loops and in a vector too.
// dxc undefined.cs.dxil: -T cs_6_0 -E main

StructuredBuffer<float> Distances : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main()
{
    uint count, stride;
    Distances.GetDimensions(count, stride);
    uint2 overall;
    for (uint first = 0; first < count; ++first) {
        float least = 1e30;
        uint nearest;
        for (uint i = first; i < count; ++i) {
            if (Distances[i] < least) {
                least = Distances[i];
                nearest = i;
            }
        }
        Out[first] = nearest;
        if (first == 1)
            overall = uint2(nearest, least + 5);
    }
    Out[count] = overall.x;
    Out[count + 1] = overall.y;
}
