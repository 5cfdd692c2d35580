// The variance of 24 texels, computed in two ways.
//
// dxc spread.two_passes.ps.dxil: -T ps_6_0 -E TwoPasses -Zi -Qembed_debug
// dxc spread.one_pass.ps.dxil: -T ps_6_0 -E OnePass -Zi -Qembed_debug

Texture2D<float4> image : register(t0);
static const int TAPS = 24;

float4 TwoPasses(float4 position : SV_Position) : SV_Target
{
    float4 taps[TAPS];
    float4 mean = 0;
    [unroll] for (int i = 0; i < TAPS; ++i)
    {
        taps[i] = image[int2(position.xy) + int2(i, 0)];
        mean += taps[i] / TAPS;
    }
    float4 sum = 0;
    [unroll] for (int j = 0; j < TAPS; ++j)
        sum += (taps[j] - mean) * (taps[j] - mean);
    return sum / TAPS;
}

float4 OnePass(float4 position : SV_Position) : SV_Target
{
    float4 mean = 0, squares = 0;
    [loop] for (int i = 0; i < TAPS; ++i)
    {
        float4 tap = image[int2(position.xy) + int2(i, 0)];
        mean += tap / TAPS;
        squares += tap * tap / TAPS;
    }
    return squares - mean * mean;
}
