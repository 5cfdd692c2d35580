#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// The runner's timeout stops only the child process, and only in time. These limits bound the memory of both
// processes, and the time that the parent takes before the clock starts. docs/scenarios.md lists them.
namespace dxlens::scenario {

struct ByteLimit {
    uint64_t bytes = 0;
    std::string_view label;
};

inline constexpr ByteLimit kScenarioFileLimit{uint64_t{32} << 20, "32 MiB"};
inline constexpr ByteLimit kStateObjectLimit{uint64_t{4} << 20, "4 MiB"};
inline constexpr ByteLimit kShaderFilesLimit{uint64_t{128} << 20, "128 MiB"};
/// For all buffers and textures together, and again for all targets, all vertex inputs and all URB entries.
inline constexpr ByteLimit kMemoryLimit{uint64_t{1} << 30, "1 GiB"};

inline constexpr size_t kMaxNesting = 32;
/// Of one JSON object, and so of resources, bindings, semantics and expectations.
inline constexpr size_t kMaxKeys = 16384;
inline constexpr size_t kMaxKeyBytes = 256;
inline constexpr size_t kMaxShaders = 1024;

inline constexpr uint32_t kMaxSide = 16384;
inline constexpr uint32_t kMaxLayersOfView = 64;
inline constexpr uint32_t kMaxMeshDetail = 256;
/// In all scenes together. An instance has at least one.
inline constexpr size_t kMaxGeometries = 65536;
/// In both heaps and all bound arrays together; as many as a D3D12 heap holds.
inline constexpr size_t kMaxDescriptors = 1'000'000;
inline constexpr size_t kMaxRecordsInTable = 65536;
inline constexpr size_t kMaxArguments = 1024;
inline constexpr size_t kMaxEntryRecords = 1U << 20;

/// Of a draw, and again of its instances.
inline constexpr uint32_t kMaxVertices = 1U << 24;
inline constexpr size_t kMaxListedVertices = 1U << 20;
inline constexpr uint32_t kMaxGroupsOnAxis = 65535;
inline constexpr uint32_t kMaxMeshGroups = 1U << 22;
/// The groups of a dispatch, the rays of a trace, or the vertices of all instances of a draw.
inline constexpr uint32_t kMaxLaunchSize = 1U << 30;

}  // namespace dxlens::scenario
