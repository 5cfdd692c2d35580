#version 460 // glslangValidator -V; then Mesa 24.1: spirv2dxil -m 2 -x 4 -s tess-eval -o mesa24_corner.ds.dxil
layout(triangles) in;
void main() { gl_Position = vec4(gl_TessCoord, 1); }
