// Only the vertex shader reads SV_ViewID. EYE carries it through the hull and domain shaders to a geometry shader that
// emits 64 vertices, and into a tessellation factor. The last two entry points stand alone.
// dxc chain.vs.dxil: -T vs_6_1 -E vs
// dxc chain.hs.dxil: -T hs_6_1 -E hs
// dxc chain.ds.dxil: -T ds_6_1 -E ds
// dxc chain.gs.dxil: -T gs_6_1 -E gs
// dxc chain.ps.dxil: -T ps_6_1 -E ps
// dxc chain.face.dxil: -T ps_6_1 -E face
// dxc chain.ms.dxil: -T ms_6_5 -E ms
struct Vertex { float4 position : SV_Position; float4 eye : EYE; };
struct Factors { float edges[2] : SV_TessFactor; float bend : BEND; };

Vertex vs(float4 position : POSITION, uint v : SV_ViewID) {
    Vertex result = { position, position + v };
    return result;
}

Factors factors(InputPatch<Vertex, 2> inputs) {
    Factors result = { inputs[0].eye.x, 4, inputs[0].position.w };
    return result;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Vertex hs(InputPatch<Vertex, 2> inputs, uint id : SV_OutputControlPointID) { return inputs[id]; }

[domain("isoline")]
Vertex ds(Factors patch, OutputPatch<Vertex, 2> points) {
    Vertex result = points[0];
    result.position.x += patch.edges[0];
    result.position.y += patch.bend;
    return result;
}

[maxvertexcount(64)]
void gs(line Vertex inputs[2], inout PointStream<Vertex> stream) { stream.Append(inputs[1]); }

float4 ps(Vertex input) : SV_Target { return input.eye; }

// Links by register to vs, but its second element is not the second output.
float4 face(float4 position : SV_Position, bool isFront : SV_IsFrontFace) : SV_Target { return isFront; }

struct Wide { float4 position : SV_Position; float4 data[3] : DATA; };

[numthreads(1, 1, 1)] [outputtopology("triangle")]
void ms(uint v : SV_ViewID, out vertices Wide vertices[250], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(1, 1);
    triangles[0] = 0;
    vertices[0] = (Wide)v;
}
