// Validators 1.5 to 1.7 charge every function with tier 1.1 if a subobject needs it.
// dxc old_library.lib.val16.dxil: -T lib_6_6 -validator-version 1.6
// dxc old_library.lib.val18.dxil: -T lib_6_6 -validator-version 1.8

RaytracingPipelineConfig1 Pipeline = {1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
RWByteAddressBuffer Totals : register(u0);
RWTexture2D<uint64_t> Depths[4] : register(u1);

[noinline] export uint Lanes() { return WaveGetLaneCount(); }

[shader("raygeneration")]
void Count() {
    Totals.InterlockedAdd64(0, Lanes());
    InterlockedMax(Depths[DispatchRaysIndex().z][uint2(0, 0)], 5);
}
