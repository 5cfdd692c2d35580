// A shiny ball, some of whose pixels come out as NaN.
//
// dxc ball.vs.dxil: -T vs_6_0 -E VSMain -Zi -Qembed_debug
// dxc ball.ps.dxil: -T ps_6_0 -E PSMain -Zi -Qembed_debug

cbuffer Material : register(b0)
{
    float3 toLight;
    float shininess;
    float3 albedo;
};

struct Surface
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
};

Surface VSMain(float3 position : POSITION, float3 normal : NORMAL)
{
    Surface surface;
    surface.position = float4(position.xy * 0.9, position.z * 0.4 + 0.5, 1);
    surface.normal = normal;
    return surface;
}

float4 PSMain(Surface surface) : SV_Target
{
    float3 normal = normalize(surface.normal);
    float3 halfway = normalize(toLight + float3(0, 0, -1));
    float diffuse = saturate(dot(normal, toLight));
    float facing = dot(normal, halfway);
    float highlight = pow(facing, shininess);
    return float4(albedo * (0.15 + diffuse) + highlight, 1);
}
