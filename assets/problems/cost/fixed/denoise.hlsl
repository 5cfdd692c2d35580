// Clamps a pixel to its neighbourhood in one pass, so each tap is dropped as soon as it is added.
//
// dxc denoise.ps.dxil: -T ps_6_0 -E PSMain -Zi -Qembed_debug

Texture2D<float3> frame : register(t0);

float3 Tap(float2 pixel, int i)
{
    return frame[int2(pixel) + int2(i % 5 - 2, i / 5 - 2)];
}

float3 PSMain(float4 pixel : SV_Position) : SV_Target
{
    float3 mean = 0, squares = 0;
    [unroll] for (int i = 0; i < 25; ++i)
    {
        float3 tap = Tap(pixel.xy, i);
        mean += tap / 25;
        squares += tap * tap / 25;
    }
    float3 variance = max(squares - mean * mean, 0);
    return clamp(Tap(pixel.xy, 12), mean - sqrt(variance), mean + sqrt(variance));
}
