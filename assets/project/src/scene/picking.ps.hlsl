// dxc -T ps_6_0 -E main
#include "scene.hlsli"

uint main(Surface surface) : SV_Target { return objectId; }
