// dxc -T lib_6_3 -Fo loose.lib.dxil ; dxc -T rootsig_1_1 -E RS -Fo loose.rts
#define RS "DescriptorTable(UAV(u0))"
const float kTurn = 6.2831853;   // "static" was forgotten
RWTexture2D<float> picture : register(u0);
[shader("raygeneration")] void Start() { picture[DispatchRaysIndex().xy] = sin(kTurn * DispatchRaysIndex().x / 64); }
