// Its scenario exports Start under another name, and has too few callable records for it.
// dxc renamed.lib.dxil: -T lib_6_3
RaytracingShaderConfig Sizes = {16, 8};
RaytracingPipelineConfig Depth = {1};
struct Data { uint value; };

[shader("callable")]
void Fill(inout Data data) { data.value = 7; }

[shader("raygeneration")]
void Start()
{
    Data data = {1};
    CallShader(5, data);
}
