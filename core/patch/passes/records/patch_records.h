#pragma once

#include "core/patch/edit_log.h"
#include "core/raytracing/records.h"

// Rewrites ray-tracing shaders to read their local root arguments from shader tables that are bound as raw buffers,
// and to reach the resources behind them through arrays that span the descriptor heaps.
namespace dxlens::patch {

/// The space of the four tables and of the dispatch constants (b0). Heap views take the ten spaces after it.
inline constexpr uint32_t kTableSpace = 214743647;
inline constexpr uint32_t kMaxViewsPerClass = 10;
/// `i32 ()`, which the host defines: the running record's byte offset in its table. Raygen shaders do not call it.
inline constexpr std::string_view kRecordOffsetFunction = "\01?Fallback_ShaderRecordOffset@@YAIXZ";

/// The t register of a table in kTableSpace.
constexpr uint32_t tableRegister(raytracing::TableKind table) {
    switch (table) {
    case raytracing::TableKind::HitGroup: return 0;
    case raytracing::TableKind::Miss: return 1;
    case raytracing::TableKind::RayGeneration: return 2;
    case raytracing::TableKind::Callable: return 3;
    }
    return 0;
}

/// The constant buffer at b0 in kTableSpace. Patched code reads only the heap starts.
///
/// A table argument is `heap start + descriptor size * heap index`. A root descriptor argument is two u32: a byte
/// offset, then the index of a descriptor in the resource heap that views the buffer from its start.
struct DispatchConstants {
    uint32_t width = 0;
    uint32_t height = 0;
    uint32_t hitGroupStride = 0;
    uint32_t missStride = 0;
    uint64_t samplerHeapStart = 0;
    uint64_t resourceHeapStart = 0;
};

/// An unbounded array from register 0 of its space, whose element i is descriptor i of the heap read as `shape`.
struct HeapView {
    std::string name;  ///< of its global
    uint32_t space = 0;
    dxil::ResourceShape shape;
};

struct RecordPatchOptions {
    std::vector<std::string> exports;  ///< shaders or hit groups; empty for all
    uint32_t identifierBytes = raytracing::kShaderIdentifierBytes;
    uint32_t descriptorBytes = 32;  ///< of an SRV, UAV or CBV in its heap
    uint32_t samplerDescriptorBytes = 32;
    raytracing::ApplicationState application;
    std::vector<HeapView> views;  ///< from an earlier call, whose spaces are then kept
};

struct RecordPatch {
    EditLog log;
    std::vector<raytracing::TableKind> tables;  ///< that patched code reads
    std::vector<HeapView> views;                ///< shared by all the libraries
    /// Those of the local root signatures. They stay ordinary bindings, which the global root signature must add.
    std::vector<rootsig::StaticSampler> staticSamplers;
};

/// Patches the libraries together and leaves other shaders alone. On failure nothing has changed. Local root
/// signatures stay, and so still describe the records; the libraries' global ones gain the new bindings.
Expected<RecordPatch> patchRecords(std::span<dxil::Shader> shaders, const RecordPatchOptions& options = {});

}  // namespace dxlens::patch
