#include "core/dxil/sample_patterns.h"
#include "core/spirv/image.h"
#include "core/spirv/ops/ops.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::spirv {
namespace {

using dxil::DxOp;
using dxil::kSamplePositions;

Ids samplePosition(Context& context, Id sampleCount, Id index) {
    Emitter& code = context.code;
    const Id table = context.variable(VariableKind::SamplePositions, 0, [&] {
        Ids positions;
        for (const auto& [x, y] : kSamplePositions)
            positions.push_back(code.vector({code.f32(x / 16.0), code.f32(y / 16.0)}));
        const Id type = code.arrayType(code.typeOf(positions.front()), positions.size());
        return context.addVariable(spv::StorageClassPrivate, type, "SamplePositions",
                                   code.compositeConstant(type, positions));
    });
    const Id inPattern = code.atMost(code.add(sampleCount, index), std::size(kSamplePositions) - 1);
    const Id position = code.select(code.isBelow(index, sampleCount), inPattern, code.u32(0));
    return code.components(code.load(code.element(table, {position})), 2);
}

Id sampleCountOf(Emitter& code, Image& image) {
    code.require(spv::CapabilityImageQuery);
    return image.isMultisampled() ? code.op(spv::OpImageQuerySamples, code.uintType(), {image.load()}) : code.u32(1);
}

Ids loadTexel(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    Ids coordinates = call.range(Role::Coordinates, std::min(image.coordinates(), 3U));
    for (const auto [coordinate, offset] : llvm::zip(coordinates, call.range(Role::TexelOffsets, image.axes())))
        coordinate = code.add(coordinate, code.signExtend(offset, kTexelOffsetBits));
    Ids operands = {image.load(), code.vector(coordinates)};
    if (image.isMultisampled())
        operands.append({spv::ImageOperandsSampleMask, call[Role::Level]});
    else if (!image.isStorage())
        operands.append({spv::ImageOperandsLodMask, call[Role::Level]});
    if (image.isStorage())
        code.require(spv::CapabilityStorageImageReadWithoutFormat);
    const Id texel = code.op(image.isStorage() ? spv::OpImageRead : spv::OpImageFetch, image.texelType(), operands);
    return image.unpack(texel, call.resultType(), call.usedMembers);
}

void storeTexel(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    code.require(spv::CapabilityStorageImageWriteWithoutFormat);
    Ids texel = call.range(Role::Value, 4);
    for (Id& component : texel)
        component = code.bitcast(code.toWord(component, image.scalarType() == code.intType()), image.scalarType());
    Ids operands = {image.load(), code.vector(call.range(Role::Coordinates, std::min(image.coordinates(), 3U))),
                    code.vector(texel)};
    if (image.isMultisampled())
        operands.append({spv::ImageOperandsSampleMask, call.has(Role::Sample) ? call[Role::Sample] : code.u32(0)});
    code.statement(spv::OpImageWrite, operands);
}

/// The size, and last the number of levels or samples. A level that does not exist has size zero.
Ids dimensionsOf(Context& context, const Call& call, Image& image) {
    Emitter& code = context.code;
    Ids values = image.size(call[Role::Level]);
    Id last = 0;
    if (image.isStorage() || image.isMultisampled()) {
        last = sampleCountOf(code, image);
    } else {
        last = code.op(spv::OpImageQueryLevels, code.uintType(), {image.load()});
        const Id exists = code.isBelow(call[Role::Level], last);
        for (Id& value : values)
            value = code.select(exists, value, code.u32(0));
    }
    values.resize(4);
    values.back() = last;
    return values;
}

}  // namespace

Ids emitTextureAccess(Context& context, const Call& call) {
    Emitter& code = context.code;
    if (call.op == DxOp::RenderTargetGetSampleCount)
        return {code.u32(context.options.targetSamples)};
    if (call.op == DxOp::RenderTargetGetSamplePosition)
        return samplePosition(context, code.u32(context.options.targetSamples), call[Role::Sample]);
    Image image(context, call.argument(Role::Resource));
    switch (call.op) {
    case DxOp::TextureLoad: return withStatus(context, call, loadTexel(context, call, image));
    case DxOp::GetDimensions: return dimensionsOf(context, call, image);
    case DxOp::Texture2DMSGetSamplePosition:
        return samplePosition(context, sampleCountOf(code, image), call[Role::Sample]);
    case DxOp::TextureStore:
    case DxOp::TextureStoreSample: storeTexel(context, call, image); return {};
    default: return refuseOperation(call);
    }
}

}  // namespace dxlens::spirv
