// dxc -T ps_6_0 -DORDER=row_major -DROWS="float4x4 rows" -DBIG=2 -Fo members.before.dxil
// dxc -T ps_6_0 -DORDER=column_major -DROWS="float4 rows[4]" -DBIG=4000000000 -Fo members.after.dxil
struct Inner { ORDER float4x4 turn; };
struct Outer { ROWS; Inner inner[2]; };
cbuffer Constants { Outer outer; uint pick; };
static const uint table[3] = { 1, BIG, 3 };
uint main() : SV_Target { return table[pick]; }
