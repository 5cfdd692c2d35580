// A library without subobjects, for running under many local root signatures. Everything in space 1 is local.
// dxc locals.lib.dxil: -T lib_6_3

RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float4> Out : register(u0);

cbuffer First : register(b0, space1) { float3 Tint; uint Pick; };
cbuffer Second : register(b1, space1) { float2 Place; float Gain; };
ByteAddressBuffer Words : register(t0, space1);
StructuredBuffer<float2> Pairs : register(t1, space1);
StructuredBuffer<float> Rows[2] : register(t2, space1);
Texture2D<float4> Picture : register(t4, space1);
SamplerState Filter : register(s0, space1);

struct Payload { float4 sum; };

float4 Gather() {
  float4 sum = float4(Tint, Gain);
  sum.x += asfloat(Words.Load(4 * Pick));
  sum.yz += Pairs[DispatchRaysIndex().x];
  sum.w += Rows[NonUniformResourceIndex(Pick & 1)][3];
  return sum + Picture.SampleLevel(Filter, Place, 0);
}

[shader("raygeneration")]
void RayGen() {
  uint2 pixel = DispatchRaysIndex().xy;
  float2 screen = (pixel + 0.5) / DispatchRaysDimensions().xy * 2 - 1;
  RayDesc ray = { float3(0, 0, -3), 0, float3(screen * 0.5, 1), 100 };
  Payload traced = { 0.xxxx };
  TraceRay(Scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, traced);
  Payload called = { 0.xxxx };
  CallShader(0, called);
  Out[pixel.y * DispatchRaysDimensions().x + pixel.x] = traced.sum + 10 * called.sum + 100 * Gain;
}

[shader("closesthit")]
void Hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) { payload.sum = Gather(); }

[shader("miss")]
void Miss(inout Payload payload) { payload.sum = -Gather(); }

[shader("callable")]
void Call(inout Payload payload) { payload.sum = Gather(); }
