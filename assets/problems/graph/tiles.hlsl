// A work graph that CreateStateObject refuses: the two ends of its edge disagree about the record.
//
// dxc tiles.lib.dxil: -T lib_6_8 -Zi -Qembed_debug

struct Tile { uint index; };
struct ShadedTile { uint index; float3 color; };

RWStructuredBuffer<float3> colors : register(u0);

[Shader("node")] [NodeLaunch("thread")] [NodeIsProgramEntry]
void Classify([MaxRecords(1)] NodeOutput<Tile> Shade)
{
    ThreadNodeOutputRecords<Tile> tile = Shade.GetThreadNodeOutputRecords(1);
    tile.Get().index = 0;
    tile.OutputComplete();
}

[Shader("node")] [NodeLaunch("thread")]
void Shade(ThreadNodeInputRecord<ShadedTile> tile)
{
    colors[tile.Get().index] = tile.Get().color;
}
