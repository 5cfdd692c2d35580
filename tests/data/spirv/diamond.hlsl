// A line covers the pixels whose diamond it leaves. This one starts right of the first pixel's centre, and ends right
// of the third one's, inside both diamonds.
// dxc diamond.vs.dxil: -T vs_6_0 -E place
// dxc diamond.ps.dxil: -T ps_6_0 -E paint

float4 place(uint id : SV_VertexID) : SV_Position { return float4((id ? 2.75 : 0.75) / 2 - 1, 0.125, 0, 1); }

float paint() : SV_Target { return 1; }
