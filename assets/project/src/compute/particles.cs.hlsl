// dxc -T cs_6_0 -E main
#include "post.hlsli"

struct Particle { float3 position; float age; float3 velocity; uint kind; };
RWStructuredBuffer<Particle> particles : register(u0);

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID)
{
    particles[index].position += particles[index].velocity / 60;
    particles[index].age += 1.0 / 60;
}
