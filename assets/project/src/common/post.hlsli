cbuffer Settings : register(b0) { float2 texel; float exposure; float threshold; };
Texture2D<float4> source : register(t0);
SamplerState smooth : register(s0);

struct Screen { float4 position : SV_Position; float2 uv : TEXCOORD0; };

float brightness(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }
