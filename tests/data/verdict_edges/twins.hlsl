// Two permutations with the same code, whose constants have other names.
// dxc twins_a.ps.dxil: -T ps_6_0 -E main -Zi -Qembed_debug -DNAME=tint
// dxc twins_b.ps.dxil: -T ps_6_0 -E main -Zi -Qembed_debug -DNAME=glow
float4 NAME;

float4 main() : SV_Target
{
    return NAME;
}
