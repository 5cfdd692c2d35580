// dxc skipped_view.gs.dxil: -T gs_6_1
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(triangle Vertex corners[3], uint view : SV_ViewID, inout PointStream<Vertex> points) {
    if (view == 0)
        return;
    points.Append(corners[view]);
}
