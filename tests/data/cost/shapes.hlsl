// dxc -T cs_6_0 -E NAME -Zi -Qembed_debug -Fo NAME.cs.dxil shapes.hlsl, for counted, open, arrays and held
cbuffer Params : register(b0) { uint count; float scale; };
RWStructuredBuffer<float> data : register(u0);
RWStructuredBuffer<double> wide : register(u1);

[numthreads(64, 1, 1)] void counted(uint id : SV_DispatchThreadID) {
    float sum = 0;
    [loop] for (uint row = 0; row < 6; ++row) {
        [loop] for (int step = 20; step > 0; step -= 4)
            sum += data[row * 32 + step];
    }
    data[id] = sum;
}

[numthreads(64, 1, 1)] void open(uint id : SV_DispatchThreadID) {
    float sum = 0;
    [loop] for (uint same = 0; same < count; ++same)
        sum += data[same];
    [loop] for (uint own = 0; own < id; ++own)
        sum *= data[own];
    data[id] = sum;
}

groupshared float tile[64];
static const float weights[5] = {1, 4, 6, 4, 1};

[numthreads(64, 1, 1)] void arrays(uint id : SV_GroupIndex) {
    float window[8];
    [unroll] for (uint index = 0; index < 8; ++index)
        window[index] = data[id + index];
    tile[id] = window[count] * weights[id % 5];
    GroupMemoryBarrierWithGroupSync();
    data[id] = tile[63 - id];
}

[numthreads(64, 1, 1)] void held(uint id : SV_DispatchThreadID) {
    float a = data[id];
    float b = sqrt(a);
    double c = wide[id];
    float d = scale;
    DeviceMemoryBarrierWithGroupSync();
    data[id] = a * d + b;
    wide[id] = c;
}
