// Shaders that tests pair with root signatures of their own. The last two embed different ones.
// dxc bindings.cs.dxil: -T cs_6_6 -E cs -Zi -Qembed_debug
// dxc bindings.halves.dxil: -T cs_6_6 -E halves -enable-16bit-types
// dxc bindings.blind.dxil: -T vs_6_6 -E blind
// dxc bindings.vs.dxil: -T vs_6_6 -E vs
// dxc bindings.ps.dxil: -T ps_6_6 -E ps
cbuffer Knobs : register(b0) { uint slot; float gain; float4 table[2]; };
cbuffer Small : register(b1) { half h0, h1, h2; };
RWByteAddressBuffer results : register(u0);

[numthreads(1, 1, 1)]
void cs() {
    RWBuffer<float> target = ResourceDescriptorHeap[slot];
    target[0] = table[slot].x;
    target[1] = gain;
}

[numthreads(1, 1, 1)]
void halves() { results.Store<half>(0, h2); }

float4 blind() : POSITION { return 0; }

[RootSignature("RootConstants(num32BitConstants=2, b0)")]
float4 vs(float4 position : POSITION) : SV_Position { return position * gain; }

[RootSignature("CBV(b0)")]
float4 ps() : SV_Target { return gain; }
