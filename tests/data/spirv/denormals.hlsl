// Halves a float, in each denormal mode.
// dxc denormals.any.dxil: -T cs_6_2 -E main
// dxc denormals.preserve.dxil: -T cs_6_2 -E main -denorm preserve
// dxc denormals.ftz.dxil: -T cs_6_2 -E main -denorm ftz

RWStructuredBuffer<float> Values : register(u0);

[numthreads(1, 1, 1)]
void main() { Values[0] *= 0.5; }
