// The outer loop never ends, and the inner one always does.
// dxc endless.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main()
{
    uint sum = Out[0];
    [loop] while (sum != 1)
    {
        [loop] for (uint i = 0; i < 40 + Out[1]; ++i)
            InterlockedAdd(Out[0], 2, sum);
    }
    Out[0] = sum;
}
