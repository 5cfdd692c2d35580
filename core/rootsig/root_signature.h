#pragma once

#include "core/dxil/enums.h"
#include "core/support/bytes.h"
#include "core/support/error.h"

#include <limits>
#include <string>
#include <vector>

// Root signatures 1.0 to 1.2. Enumerations and flags have their serialized numbers.
namespace dxlens::rootsig {

enum class RootSignatureVersion : uint8_t { V10 = 1, V11, V12 };
enum class RootParameterKind : uint8_t { Table, Constants, Cbv, Srv, Uav };
enum class Visibility : uint8_t { All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh };

enum RootFlag : uint32_t {
    kAllowInputLayout = 0x1,
    kDenyVertex = 0x2,
    kDenyHull = 0x4,
    kDenyDomain = 0x8,
    kDenyGeometry = 0x10,
    kDenyPixel = 0x20,
    kAllowStreamOutput = 0x40,
    kLocalRootSignature = 0x80,
    kDenyAmplification = 0x100,
    kDenyMesh = 0x200,
    kResourceHeapIndexed = 0x400,
    kSamplerHeapIndexed = 0x800,
    kAllowLowTierReservedLimit = 0x80000000,
};

/// Of ranges; root descriptors take only the three data flags.
enum DescriptorFlag : uint32_t {
    kDescriptorsVolatile = 0x1,
    kDataVolatile = 0x2,
    kDataStaticWhileSet = 0x4,
    kDataStatic = 0x8,
    kDescriptorsStaticWithBoundsChecks = 0x10000,
};

/// Consecutive registers of one class and space.
struct RegisterRange {
    static constexpr uint32_t kUnbounded = ~0U;

    dxil::ResourceClass resourceClass = dxil::ResourceClass::Srv;
    uint32_t space = 0;
    uint32_t first = 0;
    uint32_t count = 1;

    bool isUnbounded() const { return count == kUnbounded; }
    /// One past the last register; an unbounded range runs to the end of its space.
    uint64_t end() const { return isUnbounded() ? uint64_t{1} << 32 : uint64_t{first} + count; }
    bool overlaps(const RegisterRange& other) const;
    bool contains(const RegisterRange& other) const;
    /// "t3", "t2-t5, space1" or "t1 and up".
    std::string label() const;
    friend bool operator==(const RegisterRange&, const RegisterRange&) = default;
};

struct DescriptorRange {
    static constexpr uint32_t kAppend = ~0U;

    RegisterRange registers;
    uint32_t flags = 0;
    uint32_t offset = kAppend;  ///< in descriptors from the table's start; see `rangeOffsets`
    friend bool operator==(const DescriptorRange&, const DescriptorRange&) = default;
};

struct RootParameter {
    RootParameterKind kind = RootParameterKind::Table;
    Visibility visibility = Visibility::All;
    uint32_t shaderRegister = 0;  ///< of constants or a root descriptor, like `space`
    uint32_t space = 0;
    uint32_t constantCount = 0;  ///< 32-bit values
    uint32_t flags = 0;          ///< of a root descriptor
    std::vector<DescriptorRange> ranges;

    bool isTable() const { return kind == RootParameterKind::Table; }
    bool isConstants() const { return kind == RootParameterKind::Constants; }
    bool isDescriptor() const { return !isTable() && !isConstants(); }
    bool isSamplerTable() const;
    /// The one register of anything but a table.
    RegisterRange registers() const;
    /// "3 constants", "root SRV", "descriptor table" or "sampler table".
    std::string label() const;
    friend bool operator==(const RootParameter&, const RootParameter&) = default;
};

/// With D3D12's numbers, and the defaults of HLSL's StaticSampler.
struct StaticSampler {
    // The bits of D3D12_FILTER.
    static constexpr uint32_t kLinearMips = 0x1;
    static constexpr uint32_t kLinearMagnification = 0x4;
    static constexpr uint32_t kLinearMinification = 0x10;
    static constexpr uint32_t kLinear = kLinearMips | kLinearMagnification | kLinearMinification;
    static constexpr uint32_t kAnisotropic = 0x40;
    static constexpr uint32_t kReductionShift = 7;

    uint32_t filter = 0x55;
    uint32_t addressU = 1;
    uint32_t addressV = 1;
    uint32_t addressW = 1;
    float mipLodBias = 0;
    uint32_t maxAnisotropy = 16;
    uint32_t comparison = 4;
    uint32_t borderColor = 2;
    float minLod = 0;
    float maxLod = std::numeric_limits<float>::max();
    uint32_t shaderRegister = 0;
    uint32_t space = 0;
    Visibility visibility = Visibility::All;
    uint32_t flags = 0;  ///< from version 1.2

    RegisterRange registers() const { return {dxil::ResourceClass::Sampler, space, shaderRegister, 1}; }
    friend bool operator==(const StaticSampler&, const StaticSampler&) = default;
};

struct RootSignature {
    RootSignatureVersion version = RootSignatureVersion::V11;
    uint32_t flags = 0;
    std::vector<RootParameter> parameters;
    std::vector<StaticSampler> staticSamplers;

    bool isLocal() const { return (flags & kLocalRootSignature) != 0; }
    friend bool operator==(const RootSignature&, const RootSignature&) = default;
};

/// "1.1".
std::string_view nameOf(RootSignatureVersion version);

/// Where each range of a table starts, in descriptors, with appended ranges worked out. Whatever is appended to an
/// unbounded range starts at 2^32 or later.
std::vector<uint64_t> rangeOffsets(const RootParameter& table);

/// From an RTS0 part, a subobject's bytes, or a whole container with an RTS0 part. It fails only on bytes that cannot
/// be decoded; `checkRootSignature` judges the rest.
Expected<RootSignature> readRootSignature(Bytes bytes);

/// The bytes of an RTS0 part, in DXC's order.
ByteBuffer writeRootSignature(const RootSignature& signature);

}  // namespace dxlens::rootsig
