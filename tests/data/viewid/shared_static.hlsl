// Both functions of a hull shader use one static array, so a control point's slice holds a read of a control point.
// dxc shared_static.hs.dxil: -T hs_6_1 -E main
struct Input { float a : A; };
struct Point { float p : P; float q : Q; };
struct Factors { float edges[2] : SV_TessFactor; };
static float scratch[4];
uint slot;

Factors factors(OutputPatch<Point, 2> points) {
    scratch[slot] = points[0].q;
    Factors result = { scratch[slot + 1], 1 };
    return result;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point main(InputPatch<Input, 2> inputs, uint id : SV_OutputControlPointID, uint v : SV_ViewID) {
    scratch[id] = 1;
    Point result = { scratch[slot], inputs[id].a + v };
    return result;
}
