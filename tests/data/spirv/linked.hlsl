// A call into another library, whose function has an array, an inout vector, a resource and a static of its own.
// dxc linked.lib.dxil: -T lib_6_3
// dxc linked.callee.lib.dxil: -T lib_6_6 -D CALLEE

#ifdef CALLEE

StructuredBuffer<uint> Weights : register(t1);
static uint bias = Weights[3];

export uint Weigh(uint values[3], uint count, inout uint2 range) {
  uint sum = bias;
  for (uint i = 0; i < count; ++i) {
    if (values[i] > 25)
      return sum;
    sum += values[i] * Weights[i];
    range = uint2(min(range.x, values[i]), max(range.y, values[i]));
  }
  return sum + 1;
}

#else

uint Weigh(uint values[3], uint count, inout uint2 range);
RWStructuredBuffer<uint3> Out : register(u0);

RaytracingShaderConfig ShaderConfig = { 4, 8 };
RaytracingPipelineConfig PipelineConfig = { 1 };

[shader("raygeneration")]
void RayGen() {
  uint x = DispatchRaysIndex().x;
  uint values[3] = { x + 1, x + 2, x * 10 };
  uint2 range = uint2(99, 0);
  uint sum = Weigh(values, x, range);
  Out[x] = uint3(sum, range);
}

#endif
