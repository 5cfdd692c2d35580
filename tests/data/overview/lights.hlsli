struct Light {
    float3 direction;
    float3 color;
};

float3 shade(Light light, float3 normal) {
    return light.color * saturate(dot(light.direction, normal));
}
