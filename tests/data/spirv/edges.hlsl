// Where D3D defines a result and Vulkan does not: division by zero, conversions out of range, bit operations on
// 16 and 64 bits, and accesses past a buffer's end.
// dxc edges.cs.dxil: -T cs_6_2 -E main -enable-16bit-types

StructuredBuffer<uint> Numbers : register(t0);
StructuredBuffer<float> Floats : register(t1);
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint4> Short : register(u1);

[numthreads(1, 1, 1)]
void main()
{
    uint zero = Numbers[0], seven = Numbers[1], n = 0;
    Out[n++] = seven / zero;
    Out[n++] = seven % zero;
    Out[n++] = -int(seven) % int(seven - 4);

    float huge = Floats[0], nan = asfloat(Numbers[2]);
    Out[n++] = (uint)huge;
    Out[n++] = (uint)-huge;
    Out[n++] = (int)huge;
    Out[n++] = (int)-huge;
    Out[n++] = (int)nan;
    Out[n++] = (uint)nan;
    Out[n++] = f32tof16(huge);
    Out[n++] = f32tof16(-Floats[1]);
    Out[n++] = asuint(frac(-1 / huge));

    uint64_t wide = uint64_t(seven) << 40;
    Out[n++] = firstbitlow(wide);
    Out[n++] = firstbithigh(wide);
    Out[n++] = firstbithigh(uint64_t(zero));
    Out[n++] = firstbithigh(-int64_t(wide));
    Out[n++] = countbits(wide | seven);
    Out[n++] = uint(reversebits(wide));
    Out[n++] = reversebits(uint16_t(seven));
    Out[n++] = firstbithigh(uint16_t(seven));

    Out[n++] = Numbers[seven];
    Short[zero + 0x10000000] = 5;  // times the stride, this would wrap around to element 0
    Short[zero + 1] = 6;
}
