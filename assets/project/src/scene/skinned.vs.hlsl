// dxc -T vs_6_0 -E main
#include "scene.hlsli"

StructuredBuffer<float3x4> bones : register(t0);

Surface main(Vertex vertex, uint2 joints : JOINTS, float weight : WEIGHT)
{
    const float3x4 bone = lerp(bones[joints.x], bones[joints.y], weight);
    vertex.position = mul(bone, float4(vertex.position, 1));
    return place(vertex);
}
