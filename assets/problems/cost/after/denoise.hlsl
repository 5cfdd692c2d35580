// Clamps a pixel to its neighbourhood. The second loop needs all 25 taps again, so they stay in registers.
//
// dxc denoise.ps.dxil: -T ps_6_0 -E PSMain -Zi -Qembed_debug

Texture2D<float3> frame : register(t0);

float3 Tap(float2 pixel, int i)
{
    return frame[int2(pixel) + int2(i % 5 - 2, i / 5 - 2)];
}

float3 PSMain(float4 pixel : SV_Position) : SV_Target
{
    float3 mean = 0;
    [unroll] for (int i = 0; i < 25; ++i)
        mean += Tap(pixel.xy, i) / 25;
    float3 variance = 0;
    [unroll] for (int j = 0; j < 25; ++j)
        variance += (Tap(pixel.xy, j) - mean) * (Tap(pixel.xy, j) - mean) / 25;
    return clamp(Tap(pixel.xy, 12), mean - sqrt(variance), mean + sqrt(variance));
}
