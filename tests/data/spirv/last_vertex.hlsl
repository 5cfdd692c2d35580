// A geometry shader ends with the last vertex that it may emit, on whichever stream.
// dxc last_vertex.vs.dxil: -T vs_6_0 -E place
// dxc last_vertex.gs.dxil: -T gs_6_0 -E spread
// dxc last_vertex.ps.dxil: -T ps_6_0 -E paint

struct Vertex { float4 at : SV_Position; };
struct Extra { float value : VALUE; };
RWStructuredBuffer<uint> Passes : register(u1);

Vertex place() { Vertex made = {float4(-0.75, 0, 0, 1)}; return made; }

[maxvertexcount(3)]
void spread(point Vertex input[1], inout PointStream<Vertex> points, inout PointStream<Extra> extras)
{
    extras.Append((Extra)1);
    Vertex next = input[0];
    for (uint index = 0; index < Passes[0]; ++index) {
        Passes[1] = index;
        points.Append(next);
        next.at.x += 0.5;
    }
}

float paint() : SV_Target { return 1; }
