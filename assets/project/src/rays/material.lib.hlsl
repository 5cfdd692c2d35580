// dxc -T lib_6_3
#include "rays.hlsli"

[shader("closesthit")] void Shade(inout Shadow shadow, BuiltInTriangleIntersectionAttributes hit)
{
    shadow.light = 0.1 * hit.barycentrics.x;
}
