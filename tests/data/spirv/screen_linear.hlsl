// `noperspective` after a mesh shader, on a triangle that is clipped. Its value is the position on the screen, and
// another thread than the one that places a vertex writes it.
// dxc screen_linear.ms.dxil: -T ms_6_5 -E make
// dxc screen_linear.ps.dxil: -T ps_6_5 -E paint

struct Between
{
    float4 at : SV_Position;
    noperspective float2 onScreen : PLACE;
};

float2 corner(uint index) { return float2(index == 1 ? 5 : -2, index == 2 ? -5 : 2); }

[outputtopology("triangle")]
[numthreads(2, 1, 1)]
void make(uint thread : SV_GroupIndex, out vertices Between corners[3], out indices uint3 triangles[1])
{
    SetMeshOutputCounts(3, 1);
    for (uint index = 0; index < 3; ++index) {
        if (thread == 0)
            corners[index].onScreen = corner(index);
        else
            corners[index].at = float4(corner(index), 0.5, 1) * (1 + 3 * index);
    }
    triangles[0] = uint3(0, 1, 2);
}

float4 paint(Between input) : SV_Target { return float4(input.onScreen, 0, 1); }
