// Matrices that are stored by columns and by rows, for each reason.
// dxc matrices.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug
// dxc matrices_by_rows.cs.dxil: -T cs_6_0 -E main -Od -Zi -Qembed_debug -Zpr
// dxc matrices_optimized.cs.dxil: -T cs_6_0 -E main -Zi -Qembed_debug
RWStructuredBuffer<float> Out : register(u0);
typedef row_major float2x3 Rows;
struct Pair { row_major float2x3 first; column_major float2x3 second; };
#define NUMBERED float2x3(11, 12, 13, 21, 22, 23) * one

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    float one = id == 9 ? 2 : 1;
    float2x3 plain = NUMBERED;
    row_major float2x3 rows = NUMBERED;
    column_major float2x3 columns = NUMBERED;
    Rows named = NUMBERED;
    Pair pair = { NUMBERED, NUMBERED };
#pragma pack_matrix(row_major)
    float2x3 packed = NUMBERED;
    float2x3 sum = plain + rows + columns + named + pair.first + pair.second + packed;
    Out[id] = dot(sum[0], sum[1]);
}
