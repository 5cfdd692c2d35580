// dxc -T ps_6_5 -Fo narrow.ps.dxil narrow.hlsl
cbuffer Narrow {
    float4 first;
    min16float4 tint;
};
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
Texture2D albedo;
SamplerState bilinear;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    feedback.WriteSamplerFeedback(albedo, bilinear, uv);
    return albedo.Sample(bilinear, uv) * tint.z;
}
