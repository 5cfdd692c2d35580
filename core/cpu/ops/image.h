#pragma once

#include "core/cpu/ops/views.h"

namespace dxlens::cpu {

/// A texture as a shader declares it.
class Image {
public:
    using Place = std::array<uint32_t, 3>;

    Image(const View& view, bool isFloat) : format(view, isFloat), storage_(view.storage()), kind_(view.shape().kind) {}

    /// Those along which it is filtered; a cube's are those of a direction.
    uint32_t axes() const {
        using enum dxil::ResourceKind;
        return kind_ == Texture1D || kind_ == Texture1DArray ? 1 : kind_ == Texture3D || isCube() ? 3 : 2;
    }
    bool isCube() const {
        return kind_ == dxil::ResourceKind::TextureCube || kind_ == dxil::ResourceKind::TextureCubeArray;
    }
    bool isArray() const { return kind_ >= dxil::ResourceKind::Texture1DArray; }
    uint32_t coordinates() const { return axes() + (isArray() ? 1 : 0); }
    uint32_t mips() const { return static_cast<uint32_t>(storage_.mips.size()); }
    uint32_t samples() const { return storage_.texture->samples(); }
    /// The last is the depth or the number of layers.
    const scenario::Extent& sizeOf(uint32_t mip) const { return storage_.mips[mip].size; }

    size_t offsetOf(uint32_t mip, Place place) const {
        const Storage::Mip& level = storage_.mips[mip];
        return level.offset +
               ((size_t{place[2]} * level.size[1] + place[1]) * level.size[0] + place[0]) * storage_.texelBytes;
    }
    Texel at(uint32_t mip, Place place) const {
        return format.decode(storage_.values.bytes.data() + offsetOf(mip, place));
    }

    const TexelFormat format;

private:
    const Storage& storage_;
    dxil::ResourceKind kind_;
};

}  // namespace dxlens::cpu
