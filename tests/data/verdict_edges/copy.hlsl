// A load from a buffer, for a test to declare that buffer as something else.
// dxc copy.cs.dxil: -T cs_6_0 -E main
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t0);

[numthreads(1, 1, 1)]
void main()
{
    Out[0] = In[0];
}
