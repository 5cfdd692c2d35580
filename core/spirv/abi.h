#pragma once

#include <array>
#include <compare>
#include <cstdint>

// The memory and bindings that a translated shader expects from whoever runs it. Every module has the same pipeline
// layout: one push-constant range, and set 0 with the arrays of `Binding`.
//
// A shader reaches every resource through one array of `Descriptor` in device memory. Buffers of all kinds, constant
// and typed ones too, are read through their device address, with D3D's bounds checks done in the shader. A
// descriptor therefore does not depend on how it is read, and a view's offset needs only its scalars' alignment.
//
// That is general but slow. Where a shader always takes the same descriptor, the runner may give it an ordinary
// binding in set 1 instead; see `BindingRequest`.
namespace dxlens::spirv {

/// The arrays of set 0. They have no size in the shader, are indexed by Descriptor::slot, and may be partially bound.
enum class Binding : uint32_t {
    SampledImages,  ///< VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, for a texture that is read as an SRV
    StorageImages,  ///< VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, for a texture that is a UAV
    Samplers,       ///< VK_DESCRIPTOR_TYPE_SAMPLER
    /// VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, for atomics on a texture of floats or of 64-bit texels: a view of it as
    /// R32_UINT or R64_UINT. In the other arrays a 64-bit texel is R32G32_UINT, as in D3D.
    AtomicImages,
    /// VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, with Options::separatesDepthImages: a texture in a depth format, which is
    /// all that Vulkan can compare with.
    DepthImages,
};

inline constexpr uint32_t kOwnBindingSet = 1;
inline constexpr uint32_t kConstantRowBytes = 16;
inline constexpr uint32_t kMaxUniformBytes = 65536;
/// Offsets are clamped to this, so that none wraps around into the buffer.
inline constexpr uint32_t kMaxStorageBytes = 1U << 30;

/// One way in which a shader reads one descriptor, which could then have a binding of its own in kOwnBindingSet.
/// Such a buffer leaves its bounds checks to robustBufferAccess2. Counters, lengths and scenes still come from the
/// `Descriptor`.
struct BindingRequest {
    /// The first five stand for the arrays of `Binding`.
    enum class Type : uint8_t {
        SampledImage,
        StorageImage,
        Sampler,
        AtomicImage,
        DepthImage,
        UniformBuffer,  ///< of at most kMaxUniformBytes, with zeros from the end of its data to the end of the row
        StorageBuffer,  ///< of at most kMaxStorageBytes, in whole words
        TypedBuffer,    ///< a storage buffer too, and only for TypedFormat::Unconverted
    };
    uint32_t descriptor = 0;
    Type type = Type::SampledImage;
    /// The length of a storage buffer must be a multiple of this: a device may check a vector's bounds as a whole.
    uint32_t vectorBytes = 1;

    friend auto operator<=>(const BindingRequest&, const BindingRequest&) = default;
};

/// How the components of a typed buffer are stored. An element has as many of them as the shader declares.
/// A shader that declares floats gets the narrow integers as UNORM or SNORM.
enum class TypedFormat : uint32_t {
    Unconverted,
    Float16,
    Signed16,
    Unsigned16,
    Unsigned8,
    Wide,  ///< of 64 bits, which DXIL does not tell of a buffer that comes straight from a heap
};

/// Descriptor 0 must be all zeros. It stands for every index that is out of range, and reads as an empty buffer.
/// A buffer that ends inside a word must be padded with zeros to the end of that word.
struct Descriptor {
    uint64_t address = 0;         ///< of a buffer view's first byte, or of an acceleration structure
    uint64_t counterAddress = 0;  ///< of a UAV's 32-bit counter; 0 if it has none
    uint32_t sizeBytes = 0;       ///< of a buffer view: reads past it give zero, and writes are dropped
    uint32_t slot = 0;            ///< of a texture, the same in all image arrays, or of a sampler
    TypedFormat format = TypedFormat::Unconverted;
    uint32_t padding = 0;
};
static_assert(sizeof(Descriptor) == 32);

/// Consecutive descriptors. An index of `count` or more selects descriptor 0.
struct DescriptorRange {
    uint32_t first = 0;
    uint32_t count = 0;
};

/// At offset 0, for all stages.
struct PushConstants {
    uint64_t descriptors = 0;  ///< the address of descriptor 0, a multiple of 16
    uint64_t sink = 0;         ///< the address of 16 writable bytes, a multiple of 16, where dropped writes go
    uint64_t recordLog = 0;    ///< the address of a RecordLog, if Options::logsRecords
    uint32_t view = 0;         ///< SV_ViewID, unless Options::usesMultiview
    std::array<uint32_t, 3> loggedRay = {};  ///< the DispatchRaysIndex whose shaders write to the log
};
static_assert(sizeof(PushConstants) == 40);

/// What follows the group handle in every Vulkan shader record. The local root arguments of an unpatched library
/// come after it, wherever ResourceSource::recordOffset says.
struct RecordHeader {
    uint32_t tableOffset = 0;  ///< what `Fallback_ShaderRecordOffset` returns to a patched library
    uint32_t tag = 0;          ///< the runner's own number for the record, which the log repeats
};

/// The ray-tracing shaders that ran for one DispatchRaysIndex, in the order in which they started. Zero it first.
struct RecordLog {
    static constexpr uint32_t kCapacity = 255;
    struct Entry {
        uint32_t tag = 0;
        uint32_t stage = 0;  ///< a dxil::Stage
    };
    uint32_t count = 0;  ///< goes on counting when `entries` is full
    uint32_t padding = 0;
    std::array<Entry, kCapacity> entries = {};
};

}  // namespace dxlens::spirv
