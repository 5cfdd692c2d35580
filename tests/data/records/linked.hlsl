// A function in one library that shaders of another call through different records, and resources passed to helpers.
// dxc linked.callers.dxil: -T lib_6_3
// dxc linked.callee.dxil: -T lib_6_6 -DCALLEE

struct Payload { float4 color; };
cbuffer Material : register(b0) { float4 tint; };

#ifdef CALLEE

export float Tint() { return tint.y; }

#else

float Tint();

LocalRootSignature first = { "RootConstants(num32BitConstants=4, b0)" };
LocalRootSignature second = { "SRV(t9), RootConstants(num32BitConstants=4, b0)" };
SubobjectToExportsAssociation firstUsers = { "first", "Near;Twin" };
SubobjectToExportsAssociation secondUsers = { "second", "Far" };

[noinline] float Doubled() { return 2 * Tint(); }

[shader("miss")] void Near(inout Payload p) { p.color = Doubled(); }
[shader("miss")] void Twin(inout Payload p) { p.color = -Doubled(); }
[shader("miss")] void Far(inout Payload p) { p.color = Doubled(); }
[shader("miss")] void Global(inout Payload p) { p.color = Tint(); }

#endif
