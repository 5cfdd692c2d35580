// Nearly every type and access that a local root signature can feed, with helpers that other entry points share.
// dxc everything.lib.dxil: -T lib_6_3
// dxc everything.lib.sm69.dxil: -T lib_6_9 -disable-payload-qualifiers -enable-16bit-types

LocalRootSignature l = { "RootConstants(num32BitConstants=40, b0), RootConstants(num32BitConstants=4, b2), CBV(b1), UAV(u0), UAV(u1), SRV(t0), SRV(t5), DescriptorTable(SRV(t1,numDescriptors=4), UAV(u2,numDescriptors=6), CBV(b3, numDescriptors=unbounded, space=1))" };
struct P { float4 c; uint i; };
struct S { min16float h; double d; int64_t q; bool b; float3x3 m; };
struct Q { min16float h; double d; };
struct K { float4 v; };
cbuffer A : register(b0) { min16float2 mh; min16int mi; bool flag; double2 dd[2]; row_major float3x4 m; uint64_t2 big[2]; };
ConstantBuffer<K> k : register(b2);
cbuffer B : register(b1) { double e[4]; min16uint mu; float4x4 mm; };
ConstantBuffer<K> ks[] : register(b3, space1);
globallycoherent RWStructuredBuffer<S> o : register(u0);
RWByteAddressBuffer raw : register(u1);
StructuredBuffer<float4x4> mats : register(t0);
RaytracingAccelerationStructure as : register(t5);
TextureBuffer<K> tb : register(t1);
Texture2DMSArray<float4> ms : register(t2);
TextureCubeArray<half4> cube : register(t3);
Buffer<min16float4> mb : register(t4);
AppendStructuredBuffer<Q> app : register(u2);
RWTexture2D<unorm float4> img[2] : register(u3);
RWBuffer<uint> cnt : register(u5);
#if __SHADER_TARGET_MINOR >= 6
RWTexture2D<uint64_t> t64 : register(u6);
#endif
#if __SHADER_TARGET_MINOR >= 5
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> fb : register(u7);
Texture2D g : register(t9);
#endif
SamplerState s : register(s0);
[noinline] float H(uint i) { return m[i][1] + mats[i][2][1]; }
[noinline] void G(inout P p) { p.c += H(p.i); }
export float Other(uint i) { return H(i); }
[shader("compute")][numthreads(1,1,1)] void CS(uint i : SV_GroupIndex) { raw.Store(0, asuint(H(i))); }
[shader("closesthit")] void Hit(inout P p, BuiltInTriangleIntersectionAttributes a) {
  G(p);
  p.c += mh.y + mi + flag + (float)dd[p.i].y + big[p.i].y + (float)e[p.i] + mu + mm[p.i] + k.v[p.i] + ks[p.i].v + ks[3].v;
  o[p.i].d = dd[1].x; o[p.i].h = mh.x; o[1].m[p.i] = p.c.xyz; p.i += o[3].b + o[2].q;
  RWStructuredBuffer<S> plain = o; plain[0].b = true;
  p.c += tb.v + ms.Load(0, 1) + cube.SampleLevel(s, p.c, 0) + mb[p.i];
  Q q = { mh.x, e[1] }; app.Append(q);
  for (uint j = 0; j < p.i; ++j) img[j][a.barycentrics] = p.c;
  InterlockedAdd(cnt[0], 1);
  uint st; p.i += raw.Load(4, st); p.i += CheckAccessFullyMapped(st);
#if __SHADER_TARGET_MINOR >= 5
  fb.WriteSamplerFeedbackLevel(g, s, 0, 0);
  RayQuery<0> rq; RayDesc r = (RayDesc)0; rq.TraceRayInline(as, 0, 255, r); p.i += rq.Proceed();
#endif
#if __SHADER_TARGET_MINOR >= 6
  InterlockedMax(t64[uint2(0,0)], big[0].x); InterlockedAdd(o[1].q, 5); raw.InterlockedAdd64(8, 1);
  Texture2D hp = ResourceDescriptorHeap[p.i]; p.c += hp.Load(0);
#endif
#if __SHADER_TARGET_MINOR >= 8
  Barrier(o, DEVICE_SCOPE);
#endif
}
