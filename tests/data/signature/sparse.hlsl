// The pixel shader reads four scattered components of five rows. Each output holds its own number.
// dxc sparse.vs.dxil: -T vs_6_0 -E VSMain
// dxc sparse.indexed.vs.dxil: -T vs_6_0 -E VSIndexed
// dxc sparse.ps.dxil: -T ps_6_0 -E PSMain

struct Vertex
{
    float4 position : SV_Position;
    uint4  a        : A;
    uint4  b        : B;
    uint4  d[3]     : D;
};

Vertex VSMain(float4 position : POSITION)
{
    Vertex vertex = { position, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20 };
    return vertex;
}

void VSIndexed(float4 position : POSITION, uint row : ROW, out Vertex vertex)
{
    vertex = VSMain(position);
    vertex.d[row] = 0;
}

uint4 PSMain(Vertex vertex) : SV_Target
{
    return uint4(vertex.a.w, vertex.b.yw, vertex.d[1].z);
}
