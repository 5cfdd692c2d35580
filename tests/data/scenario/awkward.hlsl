// Shaders that lack a neighbour, never end, or take a matrix on either side.
// dxc hit_only.lib.dxil: -T lib_6_3 -exports Paint;Sky
// dxc endless.cs.dxil: -T cs_6_0 -E Endless
// dxc row_vector.vs.dxil: -T vs_6_0 -E RowVector
// dxc column_vector.vs.dxil: -T vs_6_0 -E ColumnVector

struct Colour { float3 rgb; };
[shader("closesthit")] void Paint(inout Colour colour, BuiltInTriangleIntersectionAttributes at) { colour.rgb = float3(1, 0.5, 0.25); }
[shader("miss")] void Sky(inout Colour colour) { colour.rgb = float3(0, 0, 1); }

RWStructuredBuffer<uint> State : register(u0);

[numthreads(64, 1, 1)]
void Endless(uint id : SV_DispatchThreadID) {
  uint value = id;
  while (State[0] == 0)
    value = value * 1664525 + 1013904223;
  State[1] = value;
}

cbuffer Camera : register(b0) { float4x4 viewProj; };

float4 RowVector(float3 position : POSITION) : SV_Position { return mul(float4(position, 1), viewProj); }
float4 ColumnVector(float3 position : POSITION) : SV_Position { return mul(viewProj, float4(position, 1)); }
