#pragma once

#include "core/spirv/handles.h"

namespace dxlens::spirv {

/// D3D honours the low bits of a texel offset, as a signed number.
constexpr uint32_t kTexelOffsetBits = 4;
constexpr uint32_t kGatherOffsetBits = 6;

/// A texture behind a handle. Refuses any other resource.
class Image {
public:
    /// `atomicBits` asks for the explicit format that atomic operations need.
    Image(Context& context, const Operand& operand, uint32_t atomicBits = 0);

    const Handle& handle() const { return handle_; }
    bool isStorage() const { return handle_.shape().resourceClass == dxil::ResourceClass::Uav; }
    bool isMultisampled() const { return isMultisampled_; }
    bool isCube() const { return dimension_ == spv::DimCube; }
    /// Without the layer.
    uint32_t axes() const { return axes_; }
    uint32_t coordinates() const { return axes_ + (isArrayed_ ? 1 : 0); }
    Id scalarType() const { return scalarType_; }
    Id texelType() { return code_.vectorType(scalarType_, 4); }

    /// From now on it is read by comparison.
    void compare();
    Id pointer();
    Id load();
    Id withSampler(const Operand& sampler);
    /// Along each axis, then the layers. A cube has two axes here.
    Ids size(Id level);
    /// The components of a texel that `mask` selects, converted; the others are none.
    Ids unpack(Id texel, Id type, uint32_t mask);

private:
    Context& context_;
    Emitter& code_;
    Handle handle_;
    spv::Dim dimension_ = spv::Dim2D;
    uint32_t axes_ = 2;
    bool isArrayed_ = false;
    bool isMultisampled_ = false;
    Binding binding_ = Binding::SampledImages;
    Id scalarType_ = 0;
    Id type_ = 0;
};

}  // namespace dxlens::spirv
