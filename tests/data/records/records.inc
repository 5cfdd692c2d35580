#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#pragma pack(push, 1)

typedef struct PointLightRecord {
    uint8_t identifier[32];
    uint64_t Light; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint8_t padding40[24];
} PointLightRecord;
static_assert(offsetof(PointLightRecord, identifier) == 0, "identifier");
static_assert(offsetof(PointLightRecord, Light) == 32, "Light");
static_assert(sizeof(PointLightRecord) == 64, "PointLightRecord");

typedef struct RayGenRecord {
    uint8_t identifier[32];
    uint64_t parameter0; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint8_t padding40[24];
} RayGenRecord;
static_assert(offsetof(RayGenRecord, identifier) == 0, "identifier");
static_assert(offsetof(RayGenRecord, parameter0) == 32, "parameter0");
static_assert(sizeof(RayGenRecord) == 64, "RayGenRecord");

typedef struct ShadowMissRecord {
    uint8_t identifier[32];
    uint64_t parameter0; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint8_t padding40[24];
} ShadowMissRecord;
static_assert(offsetof(ShadowMissRecord, identifier) == 0, "identifier");
static_assert(offsetof(ShadowMissRecord, parameter0) == 32, "parameter0");
static_assert(sizeof(ShadowMissRecord) == 64, "ShadowMissRecord");

typedef struct SkyMissRecord {
    uint8_t identifier[32];
    float skyExposure;
    uint8_t padding36[4];
    uint64_t skyTable; /* D3D12_GPU_DESCRIPTOR_HANDLE */
    uint8_t padding48[16];
} SkyMissRecord;
static_assert(offsetof(SkyMissRecord, identifier) == 0, "identifier");
static_assert(offsetof(SkyMissRecord, skyExposure) == 32, "skyExposure");
static_assert(offsetof(SkyMissRecord, skyTable) == 40, "skyTable");
static_assert(sizeof(SkyMissRecord) == 64, "SkyMissRecord");

typedef struct IndexedRecord {
    uint8_t identifier[32];
    uint64_t parameter0; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint32_t parameter1;
    uint16_t small[3]; /* half */
    uint16_t tag;
    double wide;
    uint64_t big;
    float scale;
    uint8_t padding72[4];
    int32_t rows[2][4];
    float tail[3];
    uint8_t padding120[8];
} IndexedRecord;
static_assert(offsetof(IndexedRecord, identifier) == 0, "identifier");
static_assert(offsetof(IndexedRecord, parameter0) == 32, "parameter0");
static_assert(offsetof(IndexedRecord, parameter1) == 40, "parameter1");
static_assert(offsetof(IndexedRecord, small) == 44, "small");
static_assert(offsetof(IndexedRecord, tag) == 50, "tag");
static_assert(offsetof(IndexedRecord, wide) == 52, "wide");
static_assert(offsetof(IndexedRecord, big) == 60, "big");
static_assert(offsetof(IndexedRecord, scale) == 68, "scale");
static_assert(offsetof(IndexedRecord, rows) == 76, "rows");
static_assert(offsetof(IndexedRecord, tail) == 108, "tail");
static_assert(sizeof(IndexedRecord) == 128, "IndexedRecord");

typedef struct NarrowRecord {
    uint8_t identifier[32];
    uint64_t parameter0; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint32_t parameter1;
    uint16_t small[3]; /* half */
    uint16_t tag;
    double wide;
    uint64_t big;
    float scale;
    uint8_t padding72[4];
    int32_t rows[2][4];
    float tail[3];
    uint8_t padding120[8];
} NarrowRecord;
static_assert(offsetof(NarrowRecord, identifier) == 0, "identifier");
static_assert(offsetof(NarrowRecord, parameter0) == 32, "parameter0");
static_assert(offsetof(NarrowRecord, parameter1) == 40, "parameter1");
static_assert(offsetof(NarrowRecord, small) == 44, "small");
static_assert(offsetof(NarrowRecord, tag) == 50, "tag");
static_assert(offsetof(NarrowRecord, wide) == 52, "wide");
static_assert(offsetof(NarrowRecord, big) == 60, "big");
static_assert(offsetof(NarrowRecord, scale) == 68, "scale");
static_assert(offsetof(NarrowRecord, rows) == 76, "rows");
static_assert(offsetof(NarrowRecord, tail) == 108, "tail");
static_assert(sizeof(NarrowRecord) == 128, "NarrowRecord");

typedef struct TailRecord {
    uint8_t identifier[32];
    uint64_t parameter0; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint32_t parameter1;
    uint16_t small[3]; /* half */
    uint16_t tag;
    double wide;
    uint64_t big;
    float scale;
    uint8_t padding72[4];
    int32_t rows[2][4];
    float tail[3];
    uint8_t padding120[8];
} TailRecord;
static_assert(offsetof(TailRecord, identifier) == 0, "identifier");
static_assert(offsetof(TailRecord, parameter0) == 32, "parameter0");
static_assert(offsetof(TailRecord, parameter1) == 40, "parameter1");
static_assert(offsetof(TailRecord, small) == 44, "small");
static_assert(offsetof(TailRecord, tag) == 50, "tag");
static_assert(offsetof(TailRecord, wide) == 52, "wide");
static_assert(offsetof(TailRecord, big) == 60, "big");
static_assert(offsetof(TailRecord, scale) == 68, "scale");
static_assert(offsetof(TailRecord, rows) == 76, "rows");
static_assert(offsetof(TailRecord, tail) == 108, "tail");
static_assert(sizeof(TailRecord) == 128, "TailRecord");

typedef struct WideRecord {
    uint8_t identifier[32];
    uint64_t parameter0; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint32_t parameter1;
    uint16_t small[3]; /* half */
    uint16_t tag;
    double wide;
    uint64_t big;
    float scale;
    uint8_t padding72[4];
    int32_t rows[2][4];
    float tail[3];
    uint8_t padding120[8];
} WideRecord;
static_assert(offsetof(WideRecord, identifier) == 0, "identifier");
static_assert(offsetof(WideRecord, parameter0) == 32, "parameter0");
static_assert(offsetof(WideRecord, parameter1) == 40, "parameter1");
static_assert(offsetof(WideRecord, small) == 44, "small");
static_assert(offsetof(WideRecord, tag) == 50, "tag");
static_assert(offsetof(WideRecord, wide) == 52, "wide");
static_assert(offsetof(WideRecord, big) == 60, "big");
static_assert(offsetof(WideRecord, scale) == 68, "scale");
static_assert(offsetof(WideRecord, rows) == 76, "rows");
static_assert(offsetof(WideRecord, tail) == 108, "tail");
static_assert(sizeof(WideRecord) == 128, "WideRecord");

typedef struct meshGroupRecord {
    uint8_t identifier[32];
    float alphaCutoff;
    float emission;
    uint32_t firstTriangle;
    uint8_t padding44[4];
    uint64_t meshTriangles; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint64_t meshVertices; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint64_t meshMapsTable; /* D3D12_GPU_DESCRIPTOR_HANDLE */
    uint8_t padding72[24];
} meshGroupRecord;
static_assert(offsetof(meshGroupRecord, identifier) == 0, "identifier");
static_assert(offsetof(meshGroupRecord, alphaCutoff) == 32, "alphaCutoff");
static_assert(offsetof(meshGroupRecord, emission) == 36, "emission");
static_assert(offsetof(meshGroupRecord, firstTriangle) == 40, "firstTriangle");
static_assert(offsetof(meshGroupRecord, meshTriangles) == 48, "meshTriangles");
static_assert(offsetof(meshGroupRecord, meshVertices) == 56, "meshVertices");
static_assert(offsetof(meshGroupRecord, meshMapsTable) == 64, "meshMapsTable");
static_assert(sizeof(meshGroupRecord) == 96, "meshGroupRecord");

typedef struct foliageGroupRecord {
    uint8_t identifier[32];
    float alphaCutoff;
    float emission;
    uint32_t firstTriangle;
    uint8_t padding44[4];
    uint64_t meshTriangles; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint64_t meshVertices; /* D3D12_GPU_VIRTUAL_ADDRESS */
    uint64_t meshMapsTable; /* D3D12_GPU_DESCRIPTOR_HANDLE */
    uint8_t padding72[24];
} foliageGroupRecord;
static_assert(offsetof(foliageGroupRecord, identifier) == 0, "identifier");
static_assert(offsetof(foliageGroupRecord, alphaCutoff) == 32, "alphaCutoff");
static_assert(offsetof(foliageGroupRecord, emission) == 36, "emission");
static_assert(offsetof(foliageGroupRecord, firstTriangle) == 40, "firstTriangle");
static_assert(offsetof(foliageGroupRecord, meshTriangles) == 48, "meshTriangles");
static_assert(offsetof(foliageGroupRecord, meshVertices) == 56, "meshVertices");
static_assert(offsetof(foliageGroupRecord, meshMapsTable) == 64, "meshMapsTable");
static_assert(sizeof(foliageGroupRecord) == 96, "foliageGroupRecord");

typedef struct sphereGroupRecord {
    uint8_t identifier[32];
    uint64_t spheres; /* D3D12_GPU_VIRTUAL_ADDRESS */
    float sphereColor[4];
    float radiusScale;
    uint8_t padding60[4];
} sphereGroupRecord;
static_assert(offsetof(sphereGroupRecord, identifier) == 0, "identifier");
static_assert(offsetof(sphereGroupRecord, spheres) == 32, "spheres");
static_assert(offsetof(sphereGroupRecord, sphereColor) == 40, "sphereColor");
static_assert(offsetof(sphereGroupRecord, radiusScale) == 56, "radiusScale");
static_assert(sizeof(sphereGroupRecord) == 64, "sphereGroupRecord");

#pragma pack(pop)

/* Record i of a table is at start + i * stride; the stride may exceed a struct's size. */
enum {
    RAYGEN_TABLE_START = 0,
    RAYGEN_TABLE_STRIDE = 64,
    MISS_TABLE_START = 64,
    MISS_TABLE_STRIDE = 64,
    HIT_TABLE_START = 192,
    HIT_TABLE_STRIDE = 96,
    CALLABLE_TABLE_START = 512,
    CALLABLE_TABLE_STRIDE = 128,
    SHADER_TABLES_SIZE = 1152
};
