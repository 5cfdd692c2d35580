#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#pragma pack(push, 1)
typedef struct Scene {
    float eye[3]; /* float3 */
    float exposure; /* float */
    float jitter[2]; /* float2 */
    uint8_t padding_at_24[8];
    float fog[3]; /* float3 */
    uint8_t padding_at_44[4];
    float weights[2][4]; /* float[3] */
    float weights_last; /* float[3] */
    float afterArray; /* float */
    uint8_t padding_at_88[8];
    float columns[2][4]; /* float3x2 */
    float rows[3][4]; /* row_major float3x2 */
    struct {
        float direction[3]; /* float3 */
        uint8_t padding_at_12[4];
        float color[3]; /* float3 */
        uint8_t padding_at_28[4];
    } lights[1];
    struct {
        float direction[3]; /* float3 */
        uint8_t padding_at_12[4];
        float color[3]; /* float3 */
    } lights_last;
    float tint; /* float */
    float glow[3]; /* float3 */
    uint32_t isNight; /* bool */
    double time; /* double */
    uint8_t padding_at_264[8];
    uint32_t grid[3][4]; /* uint2[2][2] */
    uint32_t grid_last[2]; /* uint2[2][2] */
} Scene;
#pragma pack(pop)

static_assert(offsetof(Scene, eye) == 0, "eye");
static_assert(offsetof(Scene, exposure) == 12, "exposure");
static_assert(offsetof(Scene, jitter) == 16, "jitter");
static_assert(offsetof(Scene, fog) == 32, "fog");
static_assert(offsetof(Scene, weights) == 48, "weights");
static_assert(offsetof(Scene, afterArray) == 84, "afterArray");
static_assert(offsetof(Scene, columns) == 96, "columns");
static_assert(offsetof(Scene, rows) == 128, "rows");
static_assert(offsetof(Scene, lights) == 176, "lights");
static_assert(offsetof(Scene, tint) == 236, "tint");
static_assert(offsetof(Scene, glow) == 240, "glow");
static_assert(offsetof(Scene, isNight) == 252, "isNight");
static_assert(offsetof(Scene, time) == 256, "time");
static_assert(offsetof(Scene, grid) == 272, "grid");
static_assert(sizeof(Scene) == 328, "Scene");
