// dxc table.ps.dxil: -T ps_6_0 -E main -Zi -Fd table.ps.pdb -Qstrip_debug
tbuffer Bones : register(t1) {
    float weight;
    float4 rotations[8];
};

float4 main(uint bone : BONE) : SV_Target {
    return rotations[bone] * weight;
}
