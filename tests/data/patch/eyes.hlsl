// dxc eyes.vs.dxil: -T vs_6_1 -E Place -Zi -Qstrip_debug -Fd eyes.vs.pdb
float4 Place(float4 at : POSITION, float shift : SHIFT, uint view : SV_ViewID) : SV_Position {
  [branch] if (view == 0)
    at.y -= shift * 2;
  else
    at.x += shift;
  return at;
}
