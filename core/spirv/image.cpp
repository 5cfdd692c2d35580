#include "core/spirv/image.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::ResourceKind;

spv::Dim dimensionOf(ResourceKind kind) {
    switch (kind) {
    case ResourceKind::Texture1D:
    case ResourceKind::Texture1DArray: return spv::Dim1D;
    case ResourceKind::Texture3D: return spv::Dim3D;
    case ResourceKind::TextureCube:
    case ResourceKind::TextureCubeArray: return spv::DimCube;
    default: return spv::Dim2D;
    }
}

}  // namespace

Image::Image(Context& context, const Operand& operand, uint32_t atomicBits)
    : context_(context), code_(context.code), handle_(handleOf(context, operand)) {
    const dxil::ResourceShape& shape = handle_.shape();
    if (shape.kind < ResourceKind::Texture1D || shape.kind > ResourceKind::TextureCubeArray)
        context.refuse("using a {} as a texture has no Vulkan form", shape.hlslName());
    dimension_ = dimensionOf(shape.kind);
    axes_ = dimension_ == spv::Dim1D ? 1 : dimension_ == spv::Dim2D ? 2 : 3;
    isArrayed_ = shape.kind >= ResourceKind::Texture1DArray;
    isMultisampled_ = shape.kind == ResourceKind::Texture2DMS || shape.kind == ResourceKind::Texture2DMSArray;

    const bool isSigned =
        shape.elementType == dxil::ComponentType::I16 || shape.elementType == dxil::ComponentType::I32;
    spv::ImageFormat format = spv::ImageFormatUnknown;
    scalarType_ = isSigned ? code_.intType() : code_.uintType();
    if (atomicBits == 64) {
        code_.require(spv::CapabilityInt64ImageEXT);
        scalarType_ = code_.uintType(64);
        format = spv::ImageFormatR64ui;
    } else if (atomicBits == 32) {
        format = isSigned ? spv::ImageFormatR32i : spv::ImageFormatR32ui;
    } else if (isFloat(shape.elementType) && bitWidth(shape.elementType) != 64) {
        scalarType_ = code_.floatType();
    }
    if (atomicBits == 64 || (atomicBits == 32 && isFloat(shape.elementType)))
        binding_ = Binding::AtomicImages;
    else if (isStorage())
        binding_ = Binding::StorageImages;

    if (dimension_ == spv::Dim1D)
        code_.require(isStorage() ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
    if (isCube() && isArrayed_)
        code_.require(spv::CapabilitySampledCubeArray);
    if (isStorage() && isMultisampled_) {
        code_.require(spv::CapabilityStorageImageMultisample);
        code_.require(spv::CapabilityImageMSArray);
    }
    type_ = code_.type(spv::OpTypeImage,
                       {scalarType_, dimension_, 0, isArrayed_, isMultisampled_, isStorage() ? 2U : 1U, format});
}

void Image::compare() {
    if (dimension_ == spv::Dim3D || isMultisampled_)
        context_.refuse("a comparison with a {} has no Vulkan form", handle_.shape().hlslName());
    if (context_.options.separatesDepthImages && !isStorage())
        binding_ = Binding::DepthImages;
}

Id Image::pointer() {
    return bindingElement(context_, handle_, binding_, type_);
}

Id Image::load() {
    return markNonUniform(context_, handle_, code_.load(pointer()));
}

Id Image::withSampler(const Operand& sampler) {
    const Handle state = handleOf(context_, sampler);
    const Id element = bindingElement(context_, state, Binding::Samplers, code_.type(spv::OpTypeSampler));
    const Id loaded = markNonUniform(context_, state, code_.load(element));
    const Id combined = code_.op(spv::OpSampledImage, code_.type(spv::OpTypeSampledImage, {type_}), {load(), loaded});
    return markNonUniform(context_, state.facts.isUniform ? handle_ : state, combined);
}

Ids Image::size(Id level) {
    code_.require(spv::CapabilityImageQuery);
    const uint32_t count = coordinates() - (isCube() ? 1 : 0);
    const Id type = code_.vectorType(code_.uintType(), count);
    const Id extent = isStorage() || isMultisampled_ ? code_.op(spv::OpImageQuerySize, type, {load()})
                                                     : code_.op(spv::OpImageQuerySizeLod, type, {load(), code_.u32(0)});
    Ids values = code_.components(extent, count);
    if (isStorage() || isMultisampled_ || code_.constantOf(level) == 0)
        return values;
    // Vulkan leaves the size of a level that does not exist undefined, so only the first is asked for.
    const Id halvings = code_.atMost(level, 31);
    for (Id& value : llvm::drop_end(values, isArrayed_ ? 1 : 0))
        value = code_.glsl(GLSLstd450UMax, {code_.apply(spv::OpShiftRightLogical, {value, halvings}), code_.u32(1)});
    return values;
}

Ids Image::unpack(Id texel, Id type, uint32_t mask) {
    Ids values(4);
    for (uint32_t component = 0; component < 4; ++component)
        if (hasBit(mask, component))
            values[component] = code_.fromWord(code_.extract(texel, component), type);
    return values;
}

}  // namespace dxlens::spirv
