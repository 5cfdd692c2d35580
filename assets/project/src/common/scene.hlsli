cbuffer View : register(b0) { float4x4 viewProjection; float3 eye; float time; float3 sun; float fogDensity; };
cbuffer Object : register(b1) { float4x4 world; float4 tint; uint material; uint objectId; };
Texture2D textures[] : register(t0, space1);
SamplerState smooth : register(s0);

struct Vertex { float3 position : POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD0; };

// What every vertex stage of the scene hands to every material.
struct Surface
{
    precise float4 position : SV_Position;
    float3 worldPosition : WORLD;
    float3 normal : NORMAL;
    float4 uv : TEXCOORD0;
    float4 lastPosition : PREVIOUS;
    float3 color : COLOR;
};

Surface place(Vertex vertex)
{
    const float4 at = mul(world, float4(vertex.position, 1));
    Surface surface;
    surface.position = mul(viewProjection, at);
    surface.worldPosition = at.xyz;
    surface.normal = mul((float3x3)world, vertex.normal);
    surface.uv = float4(vertex.uv, vertex.uv * 8);
    surface.lastPosition = mul(viewProjection, at - float4(0, 0, time, 0));
    surface.color = tint.rgb;
    return surface;
}

float4 albedo(Surface surface) { return textures[material].Sample(smooth, surface.uv.xy) * tint; }
