// dxc bare.lib.dxil: -T lib_6_3
struct Payload { float4 color; };
StructuredBuffer<float4> colors : register(t0);
[shader("miss")] void Miss(inout Payload payload) { payload.color = colors[0]; }
