// dxc -T vs_6_0 -E main
#include "scene.hlsli"

Surface main(Vertex vertex) { return place(vertex); }
