#include "core/spirv/image.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

// All these operations start with the texture, the sampler, four coordinates and the offsets.
constexpr size_t kCoordinates = 2;
constexpr size_t kOffsets = 6;

/// The arguments that only some of the sampling operations have; none if absent.
struct Sampling {
    Id reference = 0;
    Id bias = 0;
    Id level = 0;
    Id gradientX = 0;
    Id gradientY = 0;
    Id minimumLevel = 0;
};

Sampling samplingOf(Emitter& code, const Call& call, const Image& image) {
    Sampling sampling;
    size_t next = kOffsets + 3;
    if (infoOf(call.op).name.starts_with("SampleCmp"))
        sampling.reference = call[next++];
    switch (call.op) {
    case DxOp::SampleBias:
    case DxOp::SampleCmpBias: sampling.bias = call[next++]; break;
    case DxOp::SampleLevel:
    case DxOp::SampleCmpLevel: sampling.level = call[next++]; break;
    case DxOp::SampleCmpLevelZero: sampling.level = code.f32(0); break;
    case DxOp::SampleGrad:
    case DxOp::SampleCmpGrad:
        sampling.gradientX = code.vector(call.range(next, image.axes()));
        sampling.gradientY = code.vector(call.range(next + 3, image.axes()));
        next += 6;
        break;
    default: break;
    }
    if (next < call.arguments.size() && code.constantOf(call[next]) != 0)
        sampling.minimumLevel = call[next];
    return sampling;
}

/// Signed, and empty if they are all zero.
Ids offsetsOf(Emitter& code, const Call& call, const Image& image) {
    if (image.isCube())
        return {};
    Ids offsets = call.range(kOffsets, image.axes());
    if (llvm::all_of(offsets, [&](Id offset) { return code.constantOf(offset) == 0; }))
        return {};
    for (Id& offset : offsets)
        offset = code.bitcast(offset, code.intType());
    return offsets;
}

/// Vulkan takes computed offsets only in a gather. Elsewhere they move the coordinates by that many texels of the
/// level that is asked for, or of the top one.
void addOffsets(Emitter& code, Image& image, Id level, Words offsets, Ids& coordinates) {
    Id mip = code.u32(0);
    if (level)
        mip = code.op(spv::OpConvertFToU, code.uintType(), {code.glsl(GLSLstd450NMax, {level, code.f32(0)})});
    const Ids size = image.size(mip);
    for (const auto [coordinate, offset, texels] : llvm::zip(coordinates, offsets, size)) {
        const Id step = code.apply(spv::OpFDiv, {code.op(spv::OpConvertSToF, code.floatType(), {offset}),
                                                 code.op(spv::OpConvertUToF, code.floatType(), {texels})});
        coordinate = code.apply(spv::OpFAdd, {coordinate, step});
    }
}

/// The optional operands of an image instruction, which must be added in the order of their bits.
class ImageOperands {
public:
    void add(spv::ImageOperandsMask bit, Words values) {
        if (values.front() == 0)
            return;
        mask_ |= bit;
        llvm::append_range(values_, values);
    }

    void appendTo(Ids& operands) const {
        if (mask_ != 0)
            operands.push_back(mask_);
        llvm::append_range(operands, values_);
    }

private:
    uint32_t mask_ = 0;
    Ids values_;
};

Ids sample(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    const Sampling sampling = samplingOf(code, call, image);
    Ids coordinates = call.range(kCoordinates, image.coordinates());
    const Ids offsets = offsetsOf(code, call, image);

    ImageOperands optional;
    optional.add(spv::ImageOperandsBiasMask, {sampling.bias});
    optional.add(spv::ImageOperandsLodMask, {sampling.level});
    optional.add(spv::ImageOperandsGradMask, {sampling.gradientX, sampling.gradientY});
    if (!code.areConstant(offsets))
        addOffsets(code, image, sampling.level, offsets, coordinates);
    else if (!offsets.empty())
        optional.add(spv::ImageOperandsConstOffsetMask, {code.vector(offsets)});
    optional.add(spv::ImageOperandsMinLodMask, {sampling.minimumLevel});
    if (sampling.minimumLevel)
        code.require(spv::CapabilityMinLod);

    const bool isExplicit = sampling.level || sampling.gradientX;
    if (!isExplicit)
        requireQuads(context);
    Ids operands = {image.withSampler(call.arguments[1]), code.vector(coordinates)};
    if (sampling.reference)
        operands.push_back(sampling.reference);
    optional.appendTo(operands);
    if (!sampling.reference) {
        const spv::Op op = isExplicit ? spv::OpImageSampleExplicitLod : spv::OpImageSampleImplicitLod;
        return image.unpack(code.op(op, image.texelType(), operands), call.resultType(), call.usedMembers);
    }
    const spv::Op op = isExplicit ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleDrefImplicitLod;
    return Ids(4, code.fromWord(code.op(op, image.scalarType(), operands), call.resultType()));
}

/// `selector` is the channel, or the reference of a comparison.
Id gatherTexels(Emitter& code, const Call& call, Image& image, Id selector) {
    ImageOperands optional;
    if (const Ids offsets = offsetsOf(code, call, image); !offsets.empty()) {
        code.require(spv::CapabilityImageGatherExtended);
        optional.add(code.areConstant(offsets) ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask,
                     {code.vector(offsets)});
    }
    Ids operands = {image.withSampler(call.arguments[1]), code.vector(call.range(kCoordinates, image.coordinates())),
                    selector};
    optional.appendTo(operands);
    return code.op(call.op == DxOp::TextureGatherCmp ? spv::OpImageDrefGather : spv::OpImageGather, image.texelType(),
                   operands);
}

Ids gather(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    if (image.axes() != 2 && !image.isCube()) {
        context.refuse("a gather from a {} has no Vulkan form", image.handle().shape().hlslName());
        return {};
    }
    const Id selector = call.op == DxOp::TextureGatherCmp ? call[9]
                        : call.op == DxOp::TextureGather  ? code.u32(call.constant(8) % 4)
                                                          : code.u32(0);
    const Id texels = gatherTexels(code, call, image, selector);
    if (code.bitsOf(call.resultType()) != 64)
        return image.unpack(texels, call.resultType(), call.usedMembers);
    // A raw 64-bit texel is two channels.
    Ids values = image.unpack(texels, code.uintType(), ~0U);
    const Ids high = image.unpack(gatherTexels(code, call, image, code.u32(1)), code.uintType(), ~0U);
    for (const auto [value, upper] : llvm::zip(values, high))
        value = code.joinWords(value, upper);
    return values;
}

Id levelOfDetail(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    requireQuads(context);
    code.require(spv::CapabilityImageQuery);
    const Ids operands = {image.withSampler(call.arguments[1]), code.vector(call.range(kCoordinates, image.axes()))};
    const Ids levels =
        code.components(code.op(spv::OpImageQueryLod, code.vectorType(code.floatType(), 2), operands), 2);
    return code.select(call[5], levels[0], levels[1]);
}

}  // namespace

Ids emitSampling(Context& context, const Call& call) {
    Image image(context, call.arguments[0]);
    if (call.op == DxOp::CalculateLOD)
        return {levelOfDetail(context, call, image)};
    const bool isGather = infoOf(call.op).family == dxil::OpFamily::Gather;
    return withStatus(context, call, isGather ? gather(context, call, image) : sample(context, call, image));
}

}  // namespace dxlens::spirv
