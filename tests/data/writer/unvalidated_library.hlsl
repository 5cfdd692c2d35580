// A library for offline linking has no validator version, so its RDAT part describes every stage.
// dxc unvalidated_library.lib.dxil: -T lib_6_x

struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD1; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
struct Payload { uint count; };

RWByteAddressBuffer Output;
groupshared Payload Shared;
float Imported(float value);

[shader("vertex")]
Vertex VS(float4 position : POSITION, uint view : SV_ViewID) { Vertex v = {position, view, Imported(1)}; return v; }

Factors Constants() { return (Factors)1; }

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("Constants")]
Vertex HS(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

[shader("domain")] [domain("tri")]
Vertex DS(Factors factors, OutputPatch<Vertex, 3> patch) { return patch[0]; }

[shader("geometry")] [maxvertexcount(1)]
void GS(point Vertex input[1], inout PointStream<Vertex> stream) { stream.Append(input[0]); }

[shader("pixel")]
float PS(sample float2 uv : TEXCOORD1) : SV_Depth { return ddx(uv.x); }

[shader("compute")] [numthreads(8, 4, 1)] [WaveSize(16, 64)]
void CS(uint index : SV_GroupIndex) { InterlockedAdd(Shared.count, 1); Barrier(ALL_MEMORY, GROUP_SYNC); Output.Store(0, Shared.count); }

[shader("amplification")] [numthreads(1, 1, 1)]
void AS() { Shared.count = 1; DispatchMesh(1, 1, 1, Shared); }

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void MS(in payload Payload payload, out vertices Vertex vertices[3], out indices uint3 triangles[1]) {
    SetMeshOutputCounts(3, 1);
    vertices[0] = (Vertex)payload.count;
    triangles[0] = uint3(0, 1, 2);
}
