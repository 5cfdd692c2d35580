// dxc kinds.a.dxil: -T lib_6_8 -denorm ftz -DGRID=2 -DSWAP=0
// dxc kinds.b.dxil: -T lib_6_8 -denorm preserve -DGRID=4 -DSWAP=1
#if SWAP
struct Item { float weight; uint id; };
#else
struct Item { uint id; float weight; };
#endif
StructuredBuffer<Item> items : register(t0);
Texture2DMS<float, 2 * GRID> samples : register(t1);
RWByteAddressBuffer sizes : register(u0);

[Shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(GRID, 1, 1)] [NumThreads(1, 1, 1)]
void Count() {
    uint count, stride;
    items.GetDimensions(count, stride);
    sizes.Store(0, count + asuint(samples.Load(int2(0, 0), 0)));
}
