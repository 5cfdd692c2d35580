#include "core/spirv/image.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;

/// The arguments that only some of the sampling operations have; none if absent.
struct Sampling {
    Id reference = 0;
    Id bias = 0;
    Id level = 0;
    Id gradientX = 0;
    Id gradientY = 0;
    Id minimumLevel = 0;

    bool isExplicit() const { return level || gradientX; }
};

Sampling samplingOf(Emitter& code, const Call& call, const Image& image) {
    Sampling sampling = {.reference = call.optional(Role::Reference),
                         .bias = call.optional(Role::Bias),
                         .level = call.op == DxOp::SampleCmpLevelZero ? code.f32(0) : call.optional(Role::Level)};
    if (call.has(Role::GradientX)) {
        sampling.gradientX = code.vector(call.range(Role::GradientX, image.axes()));
        sampling.gradientY = code.vector(call.range(Role::GradientY, image.axes()));
    }
    if (call.has(Role::Clamp) && code.constantOf(call[Role::Clamp]) != 0)
        sampling.minimumLevel = call[Role::Clamp];
    return sampling;
}

/// Signed, and empty if they are all zero.
Ids offsetsOf(Emitter& code, const Call& call, const Image& image, Role role, uint32_t bits) {
    if (image.isCube())
        return {};
    Ids offsets = call.range(role, image.axes());
    if (llvm::all_of(offsets, [&](Id offset) { return code.constantOf(offset) == 0; }))
        return {};
    for (Id& offset : offsets)
        offset = code.bitcast(code.signExtend(offset, bits), code.intType());
    return offsets;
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

    void addOffsets(Emitter& code, Words offsets) {
        if (offsets.empty())
            return;
        const bool isConstant = code.areConstant(offsets);
        if (!isConstant)
            code.require(spv::CapabilityImageGatherExtended);
        add(isConstant ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask, {code.vector(offsets)});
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

/// A texel, or the scalar of a comparison.
Id sampleAt(Context& context, const Call& call, Image& image, const Sampling& sampling, Words offsets) {
    Emitter& code = context.code;
    ImageOperands optional;
    optional.add(spv::ImageOperandsBiasMask, {sampling.bias});
    optional.add(spv::ImageOperandsLodMask, {sampling.level});
    optional.add(spv::ImageOperandsGradMask, {sampling.gradientX, sampling.gradientY});
    optional.addOffsets(code, offsets);
    optional.add(spv::ImageOperandsMinLodMask, {sampling.minimumLevel});
    if (sampling.minimumLevel)
        code.require(spv::CapabilityMinLod);

    Ids operands = {image.withSampler(call.argument(Role::Sampler)),
                    code.vector(call.range(Role::Coordinates, image.coordinates()))};
    if (sampling.reference)
        operands.push_back(sampling.reference);
    optional.appendTo(operands);
    if (!sampling.reference)
        return code.op(sampling.isExplicit() ? spv::OpImageSampleExplicitLod : spv::OpImageSampleImplicitLod,
                       image.texelType(), operands);
    return code.op(sampling.isExplicit() ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleDrefImplicitLod,
                   image.scalarType(), operands);
}

/// The same sampling in a form that works where the lanes of a quad have parted.
Sampling withGradients(Emitter& code, Sampling sampling, Words coordinates) {
    if (sampling.isExplicit())
        return sampling;
    const Id position = code.vector(coordinates);
    const Id scale = sampling.bias ? code.glsl(GLSLstd450Exp2, {sampling.bias}) : code.f32(1);
    const Id scales = code.vector(Ids(coordinates.size(), scale));
    sampling.gradientX = code.apply(spv::OpFMul, {code.apply(spv::OpDPdx, {position}), scales});
    sampling.gradientY = code.apply(spv::OpFMul, {code.apply(spv::OpDPdy, {position}), scales});
    sampling.bias = 0;
    return sampling;
}

/// Runs `body` with constants in place of the computed offsets, in a switch over every value that they can have.
void withConstantOffsets(Context& context, Ids offsets, llvm::function_ref<void(Words)> body) {
    constexpr uint32_t kValues = 1U << kTexelOffsetBits;
    Emitter& code = context.code;
    Id* computed = llvm::find_if(offsets, [&](Id offset) { return !code.constantOf(offset); });
    if (computed == offsets.end()) {
        if (context.spend(1))
            body(offsets);
        return;
    }
    code.switchOn(code.masked(code.toBits(*computed), kValues - 1), kValues, [&](uint32_t value) {
        *computed = code.constant(code.intType(), llvm::SignExtend64(value, kTexelOffsetBits));
        withConstantOffsets(context, offsets, body);
    });
}

/// An offset counts texels of each level that is read, so moving the coordinates would not do.
Id sampleWithOffsets(Context& context, const Call& call, Image& image, const Sampling& sampling) {
    Emitter& code = context.code;
    const Ids offsets = offsetsOf(code, call, image, Role::TexelOffsets, kTexelOffsetBits);
    if (code.areConstant(offsets))
        return sampleAt(context, call, image, sampling, offsets);
    if (context.options.usesMaintenance8) {
        context.state.features.insert(Feature::Maintenance8);
        return sampleAt(context, call, image, sampling, offsets);
    }
    const Sampling parted = withGradients(code, sampling, call.range(Role::Coordinates, image.axes()));
    const Id result = code.localVariable(sampling.reference ? image.scalarType() : image.texelType());
    withConstantOffsets(context, offsets, [&](Words constants) {
        code.store(result, sampleAt(context, call, image, parted, constants));
    });
    return code.load(result);
}

Ids sample(Context& context, const Call& call, Image& image) {
    const Sampling sampling = samplingOf(context.code, call, image);
    if (!sampling.isExplicit())
        requireQuads(context);
    const Id result = sampleWithOffsets(context, call, image, sampling);
    return sampling.reference ? Ids(4, context.code.fromWord(result, call.resultType()))
                              : image.unpack(result, call.resultType(), call.usedMembers);
}

/// `selector` is the channel, or the reference of a comparison.
Id gatherTexels(Emitter& code, const Call& call, Image& image, Id selector) {
    ImageOperands optional;
    const Ids offsets = offsetsOf(code, call, image, Role::GatherOffsets, kGatherOffsetBits);
    if (!offsets.empty())
        code.require(spv::CapabilityImageGatherExtended);
    optional.addOffsets(code, offsets);
    Ids operands = {image.withSampler(call.argument(Role::Sampler)),
                    code.vector(call.range(Role::Coordinates, image.coordinates())), selector};
    optional.appendTo(operands);
    return code.op(call.has(Role::Reference) ? spv::OpImageDrefGather : spv::OpImageGather, image.texelType(),
                   operands);
}

Ids gather(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    if (image.axes() != 2 && !image.isCube()) {
        context.refuse("a gather from a {} has no Vulkan form", image.handle().shape().hlslName());
        return {};
    }
    const Id selector = call.has(Role::Reference) ? call[Role::Reference]
                        : call.has(Role::Channel) ? code.u32(call.constant(Role::Channel) % 4)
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
    const Ids operands = {image.withSampler(call.argument(Role::Sampler)),
                          code.vector(call.range(Role::Coordinates, image.axes()))};
    const Ids levels =
        code.components(code.op(spv::OpImageQueryLod, code.vectorType(code.floatType(), 2), operands), 2);
    return code.select(call[Role::IsClamped], levels[0], levels[1]);
}

}  // namespace

Ids emitSampling(Context& context, const Call& call) {
    Image image(context, call.argument(Role::Resource));
    if (call.has(Role::Reference))
        image.compare();
    if (call.op == DxOp::CalculateLOD)
        return {levelOfDetail(context, call, image)};
    const bool isGather = infoOf(call.op).family == dxil::OpFamily::Gather;
    return withStatus(context, call, isGather ? gather(context, call, image) : sample(context, call, image));
}

}  // namespace dxlens::spirv
