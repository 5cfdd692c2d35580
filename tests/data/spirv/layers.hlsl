// A layer or viewport that does not exist is the first, and the pixel shader still sees the index that was written.
// Depth is clamped, a uint SV_IsFrontFace is all ones, and the channels that a target lacks stay zero.
// dxc layers.vs.dxil: -T vs_6_0 -E place
// dxc layers.ps.dxil: -T ps_6_0 -E paint

struct Between
{
    float4 at : SV_Position;
    uint layer : SV_RenderTargetArrayIndex;
    uint viewport : SV_ViewportArrayIndex;
};

Between place(uint id : SV_VertexID, uint instance : SV_InstanceID)
{
    Between made = {float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1), instance ? 1 : 3, instance ? 15 : 99};
    return made;
}

uint3 paint(Between input, uint front : SV_IsFrontFace, out float depth : SV_Depth) : SV_Target
{
    depth = input.layer == 1 ? 1.5 : -0.5;
    return uint3(input.layer, input.viewport, front);
}
