// A conversion to a narrower float rounds, even if the result is widened again at once.
// dxc rounding.cs.dxil: -T cs_6_2 -E main -enable-16bit-types

StructuredBuffer<float> Floats : register(t0);
StructuredBuffer<double> Doubles : register(t1);
RWStructuredBuffer<double> Out : register(u0);

[numthreads(1, 1, 1)]
void main()
{
    float widened = half(Floats[0]);
    Out[0] = widened;
    Out[1] = Doubles[0] - double(float(Doubles[0]));
}
