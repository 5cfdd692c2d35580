// Buffers that end inside a word, a tbuffer of halves, and typed buffers of bytes.
// dxc ends.cs.dxil: -T cs_6_2 -E main -enable-16bit-types

cbuffer Halves : register(b0) { half3 tint; half past; };
cbuffer Words : register(b1) { uint2 packed; };
ByteAddressBuffer Raw : register(t0);
StructuredBuffer<half> Structured : register(t1);
tbuffer Rows : register(t2) { uint2 row; };
Buffer<uint> Bytes : register(t3);
Buffer<unorm float> Shades : register(t4);
RWStructuredBuffer<float> Out : register(u0);
RWByteAddressBuffer RawOut : register(u1);
RWBuffer<uint> BytesOut : register(u2);
RWBuffer<unorm float> ShadesOut : register(u3);

[numthreads(1, 1, 1)]
void main()
{
    uint n = 0, length;
    Out[n++] = tint.b;
    Out[n++] = past;
    Out[n++] = f16tof32(packed.y);
    Out[n++] = packed.y >> 16;
    Out[n++] = f16tof32(Raw.Load(4));
    Out[n++] = Raw.Load(8);
    Out[n++] = Structured[2];
    Out[n++] = Structured[3];
    Out[n++] = f16tof32(row.x >> 16);
    Out[n++] = f16tof32(row.y);
    Bytes.GetDimensions(length);
    Out[n++] = length;
    Out[n++] = Bytes[1];
    Out[n++] = Bytes[4];
    Out[n++] = Bytes[5];
    Out[n++] = Shades[4];
    RawOut.Store(4, 0x00090007);
    BytesOut[1] = 300;
    BytesOut[2] = 6;
    BytesOut[3] = 6;
    ShadesOut[1] = 0.2;
    ShadesOut[2] = 4;
}
