// Vectors that straddle a buffer's end, and indices whose byte offset wraps around to 0 in 32 bits. Each buffer holds
// the words 1 to 6, except Whole, which goes on to 8.
// dxc bounds.cs.dxil: -T cs_6_0 -E main

cbuffer Constants : register(b0) { uint4 rows[8]; };
StructuredBuffer<uint> Indices : register(t0);
StructuredBuffer<uint4> Whole : register(t1);
ByteAddressBuffer Raw : register(t2);
Buffer<uint2> Pairs : register(t3);
RWStructuredBuffer<uint4> Out : register(u0);
RWByteAddressBuffer RawOut : register(u1);
RWBuffer<uint> TypedOut : register(u2);

[numthreads(1, 1, 1)]
void main()
{
    uint one = Indices[0], wrapping = Indices[1];
    Out[0] = rows[one];
    Out[1] = rows[wrapping];
    Out[2] = rows[7];
    Out[3] = Whole[one];
    Out[4] = Whole[one + 1];
    Out[5] = Whole[wrapping];
    Out[6] = Raw.Load4(16 * one);
    Out[7] = Raw.Load4(-8 * one);
    Out[8] = uint4(Pairs[2 * one], Pairs[wrapping]);
    Out[wrapping] = 9;
    RawOut.Store4(16 * one, uint4(10, 11, 12, 13));
    RawOut.Store4(-8 * one, 9);
    RawOut.InterlockedAdd(24 * one, 9);
    TypedOut[wrapping] = 9;
    InterlockedAdd(TypedOut[wrapping], 9);
    InterlockedAdd(TypedOut[one], 20);
}
