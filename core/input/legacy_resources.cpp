#include "core/input/legacy_resources.h"

#include <algorithm>
#include <array>

namespace dxlens::input {
namespace {

using dxil::ResourceClass;
using dxil::ResourceKind;

// clang-format off
enum ResourceOpcode : uint8_t {
    kTypedSrv = 88, kConstantBuffer, kSamplerState,
    kTypedUav = 156, kRawUav, kStructuredUav, kRawSrv = 161, kStructuredSrv,
};
// clang-format on

/// `returnTypes` has four bits for each component.
void setTypedShape(dxil::ResourceShape& shape, uint32_t token, uint32_t returnTypes) {
    using enum ResourceKind;
    using Type = dxil::ComponentType;
    constexpr std::array kDimensions = {Invalid,        TypedBuffer,      Texture1D,       Texture2D,
                                        Texture2DMS,    Texture3D,        TextureCube,     Texture1DArray,
                                        Texture2DArray, Texture2DMSArray, TextureCubeArray};
    constexpr std::array kTypes = {Type::Invalid, Type::UNormF32, Type::SNormF32, Type::I32,
                                   Type::U32,     Type::F32,      Type::U32,      Type::F64};
    const uint32_t dimension = token >> 11 & 0x1F;
    shape.kind = kDimensions[dimension < kDimensions.size() ? dimension : 0];
    shape.elementType = kTypes[(returnTypes & 0xF) < kTypes.size() ? returnTypes & 0xF : 0];
    shape.componentCount = 4;  // the code does not tell
    if (shape.kind == Texture2DMS || shape.kind == Texture2DMSArray)
        shape.sampleCount = token >> 16 & 0x7F;
}

std::optional<ResourceClass> classDeclaredBy(uint32_t opcode) {
    switch (opcode) {
    case kTypedSrv:
    case kRawSrv:
    case kStructuredSrv: return ResourceClass::Srv;
    case kTypedUav:
    case kRawUav:
    case kStructuredUav: return ResourceClass::Uav;
    case kConstantBuffer: return ResourceClass::Cbv;
    case kSamplerState: return ResourceClass::Sampler;
    default: return std::nullopt;
    }
}

/// The top bit of a token says that an extension follows it.
void skipExtensions(uint32_t token, ByteReader& operands) {
    while (token >> 31 != 0)
        token = operands.u32();
}

}  // namespace

std::optional<dxil::Resource> declaredResource(uint32_t token, ByteReader operands, bool hasRange) {
    const uint32_t opcode = token & 0x7FF;
    const std::optional<ResourceClass> resourceClass = classDeclaredBy(opcode);
    if (!resourceClass)
        return std::nullopt;
    skipExtensions(token, operands);
    skipExtensions(operands.u32(), operands);
    dxil::Resource resource = {.shape = {.resourceClass = *resourceClass}, .lowerBound = operands.u32()};
    if (hasRange) {  // what was read is the range's ID
        resource.lowerBound = operands.u32();
        const uint32_t last = operands.u32();
        resource.count =
            last == ~0U ? dxil::Resource::kUnbounded : std::max(last, resource.lowerBound) - resource.lowerBound + 1;
    }
    dxil::ResourceShape& shape = resource.shape;
    if (opcode == kTypedSrv || opcode == kTypedUav) {
        setTypedShape(shape, token, operands.u32());
    } else if (opcode == kConstantBuffer) {
        shape.kind = ResourceKind::CBuffer;
        shape.sizeBytes = 16 * std::min(operands.u32(), 1U << 16);
    } else if (opcode == kSamplerState) {
        shape.kind = ResourceKind::Sampler;
        shape.samplerKind = (token >> 11 & 0xF) == 1 ? dxil::SamplerKind::Comparison : dxil::SamplerKind::Default;
    } else if (opcode == kRawSrv || opcode == kRawUav) {
        shape.kind = ResourceKind::RawBuffer;
    } else {
        shape.kind = ResourceKind::StructuredBuffer;
        shape.strideBytes = operands.u32();
    }
    if (*resourceClass == ResourceClass::Uav) {
        shape.isGloballyCoherent = (token >> 16 & 1) != 0;
        shape.isRasterizerOrdered = (token >> 17 & 1) != 0;
        shape.hasCounter = opcode == kStructuredUav && (token >> 23 & 1) != 0;
    }
    resource.space = hasRange ? operands.u32() : 0;
    return resource;
}

}  // namespace dxlens::input
