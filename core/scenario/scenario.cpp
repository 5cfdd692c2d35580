#include "core/scenario/scenario.h"

#include "core/support/text.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::scenario {

uint32_t channelsOf(Format format) {
    constexpr uint32_t kChannels[] = {1, 2, 4, 1, 4, 1, 4, 1, 4};
    return kChannels[static_cast<size_t>(format)];
}

ScalarType scalarOf(Format format) {
    using enum ScalarType;
    constexpr ScalarType kScalars[] = {F32, F32, F32, U32, U32, I32, I32, U64, U8};
    return kScalars[static_cast<size_t>(format)];
}

dxil::ResourceKind kindOf(Dimension dimension) {
    using enum dxil::ResourceKind;
    constexpr dxil::ResourceKind kKinds[] = {Texture1D,      Texture1DArray, Texture2D,
                                             Texture2DArray, Texture2DMS,    Texture2DMSArray,
                                             Texture3D,      TextureCube,    TextureCubeArray};
    return kKinds[static_cast<size_t>(dimension)];
}

ScalarType wordTypeOf(dxil::ComponentType type) {
    using enum dxil::ComponentType;
    return dxil::isFloat(type)                         ? ScalarType::F32
           : type == I16 || type == I32 || type == I64 ? ScalarType::I32
                                                       : ScalarType::U32;
}

Extent Texture::sizeOfMip(uint32_t mip) const {
    const auto halved = [&](uint32_t length) { return std::max(length >> mip, 1U); };
    return {halved(size[0]), halved(size[1]), dimension == Dimension::D3 ? halved(size[2]) : size[2]};
}

uint64_t Texture::valueCount() const {
    uint64_t texels = 0;
    for (uint32_t mip = 0; mip < mips; ++mip) {
        const Extent extent = sizeOfMip(mip);
        texels += uint64_t{extent[0]} * extent[1] * extent[2];
    }
    return texels * channelsOf(format);
}

uint64_t Texture::byteCount() const {
    return valueCount() * samples() * bytesOf(scalarOf(format));
}

std::string fileOf(const Resource& resource) {
    const auto* buffer = std::get_if<Buffer>(&resource);
    const auto* texture = std::get_if<Texture>(&resource);
    return buffer ? buffer->file : texture ? texture->file : "";
}

std::string Register::label() const {
    const std::string name = text("{}{}", dxil::registerLetter(resourceClass), index);
    return space == 0 ? name : text("{},space{}", name, space);
}

const MeshData::Stream* MeshData::find(std::string_view key) const {
    const auto found = std::ranges::find(streams, key, &Stream::key);
    return found == streams.end() ? nullptr : &*found;
}

std::vector<std::array<float, 4>>& MeshData::stream(std::string_view key) {
    const auto found = std::ranges::find(streams, key, &Stream::key);
    return (found == streams.end() ? streams.emplace_back(Stream{std::string(key)}) : *found).values;
}

uint32_t Draw::verticesPerPrimitive() const {
    const uint32_t counts[] = {1, 2, 3, 4, 6, controlPoints};
    return counts[static_cast<size_t>(topology)];
}

std::string attributeKey(std::string_view semantic) {
    const bool hasIndex = !semantic.empty() && llvm::isDigit(semantic.back());
    return llvm::StringRef(semantic).upper() + (hasIndex ? "" : "0");
}

std::string RecordId::label() const {
    return text("{} record {}", raytracing::nameOf(table), index);
}

bool Expectation::checksAnything() const {
    return counter ||
           (std::isfinite(tolerance) && llvm::any_of(data, [](const auto& value) { return value.has_value(); }));
}

void Scenario::outdateExpectations() {
    expectations.merge(outdatedExpectations);
    outdatedExpectations = std::exchange(expectations, {});
}

std::vector<RecordId> Trace::recordIds() const {
    std::vector<RecordId> ids;
    for (const raytracing::TableKind kind : raytracing::kTableKinds) {
        for (uint32_t index = 0; index < table(kind).records.size(); ++index)
            ids.push_back({kind, index});
    }
    return ids;
}

}  // namespace dxlens::scenario
