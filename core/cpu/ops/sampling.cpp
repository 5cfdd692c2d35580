// The opcodes that use a sampler.
#include "core/cpu/numbers.h"
#include "core/cpu/ops/sampler.h"

namespace dxlens::cpu {
namespace {

using dxil::DxOp;
using dxil::OpRole;

constexpr uint32_t kNonNormalizedSampler = 0x2;

/// One call, for the lanes that have the same texture and the same sampler.
class Sampling {
public:
    Sampling(Wave& wave, const Call& call, const Image& image, const rootsig::StaticSampler& state)
        : wave_(wave), call_(call), image_(image), sampler_(image, state) {}

    void sample(uint32_t lane) {
        Footprint footprint = footprintOf(lane);
        const float bias = std::clamp(optional(OpRole::Bias, lane), -16.0F, 15.99F);
        footprint.level = sampler_.clamped(sampler_.biased(footprint.level + bias), leastLevel(lane));
        giveTexel(wave_, call_, lane, sampler_.sample(lookupOf(lane), footprint));
        markIfDivergent(lane);
    }

    void measureLevel(uint32_t lane) {
        const float level = sampler_.biased(footprintOf(lane).level);
        const float clamped = std::clamp(sampler_.clamped(level, 0), 0.0F, static_cast<float>(image_.mips() - 1));
        wave_.setNumber(call_.result, lane, wave_.word(call_[OpRole::IsClamped], lane) != 0 ? clamped : level);
        markIfDivergent(lane);
    }

    void gather(uint32_t lane) {
        const std::array<Texel, 4> texels = sampler_.gather(lookupOf(lane));
        const uint32_t channel = call_.info->has(OpRole::Channel) ? wave_.word(call_[OpRole::Channel], lane) % 4 : 0;
        for (uint32_t index = 0; index < texels.size(); ++index) {
            const Operand result = call_.result.element(index);
            const Texel& texel = texels[index];
            wave_.setBits(result, lane,
                          result.bits == 64 ? llvm::Make_64(texel[1], texel[0]) : narrowedWord(result, texel[channel]));
        }
    }

private:
    float optional(OpRole role, uint32_t lane) const {
        return call_.info->has(role) ? wave_.number(call_[role], lane) : 0;
    }
    float leastLevel(uint32_t lane) const {
        const bool isGiven = call_.info->has(OpRole::Clamp) && !call_[OpRole::Clamp].isUndefined;
        return isGiven ? optional(OpRole::Clamp, lane) : 0;
    }

    Vector vectorAt(OpRole role, uint32_t lane) const {
        Vector vector{};
        for (const auto [axis, operand] : llvm::enumerate(call_.range(role, image_.axes())))
            vector[axis] = asFloat(wave_.word(operand, lane));
        return vector;
    }

    Lookup lookupOf(uint32_t lane) const {
        Lookup lookup{vectorAt(OpRole::Coordinates, lane)};
        if (image_.isArray())
            lookup.layer = wave_.number(call_.range(OpRole::Coordinates, 4)[image_.axes()], lane);
        if (call_.info->has(OpRole::Reference))
            lookup.reference = optional(OpRole::Reference, lane);
        const bool isGather = call_.info->has(OpRole::GatherOffsets);
        const auto offsets = isGather ? call_.range(OpRole::GatherOffsets, 2) : call_.range(OpRole::TexelOffsets, 3);
        for (const auto [axis, offset] : llvm::enumerate(offsets))
            lookup.offset[axis] = llvm::SignExtend32(wave_.word(offset, lane), isGather ? 6 : 4);
        return lookup;
    }

    Footprint footprintOf(uint32_t lane) {
        if (call_.info->has(OpRole::GradientX))
            return sampler_.footprintOf(vectorAt(OpRole::Coordinates, lane), vectorAt(OpRole::GradientX, lane),
                                        vectorAt(OpRole::GradientY, lane));
        if (!call_.info->has(dxil::kUsesGradients))
            return {optional(OpRole::Level, lane)};
        if (const uint32_t quad = lane & ~3U; quad != quad_) {
            const Vector at = vectorAt(OpRole::Coordinates, quad_ = quad);
            Vector alongX = vectorAt(OpRole::Coordinates, quad + 1);
            Vector alongY = vectorAt(OpRole::Coordinates, quad + 2);
            for (size_t axis = 0; axis < at.size(); ++axis) {
                alongX[axis] -= at[axis];
                alongY[axis] -= at[axis];
            }
            quadFootprint_ = sampler_.footprintOf(at, alongX, alongY);
        }
        return quadFootprint_;
    }

    void markIfDivergent(uint32_t lane) {
        if (!wave_.isSanitized() || !call_.info->has(dxil::kUsesGradients) || !sampler_.dependsOnLevel() ||
            !LaneMask::quadOf(lane).without(wave_.active()))
            return;
        for (uint32_t row = 0; row < call_.result.rows; ++row)
            wave_.setMark({.row = call_.result.row + row}, lane, wave_.newMark(MarkKind::InactiveLane, lane));
    }

    Wave& wave_;
    const Call& call_;
    const Image& image_;
    Sampler sampler_;
    uint32_t quad_ = ~0U;
    Footprint quadFootprint_;
};

template <void (Sampling::*Run)(uint32_t)>
void withSampler(Wave& wave, const Call& call) {
    clearResult(wave, call);
    forEachView(wave, call[OpRole::Resource], wave.active(), [&](const View& texture) {
        const Image image(texture, call.result.isFloat);
        const bool hasLayer = call.op() != DxOp::CalculateLOD;
        for (const Operand& coordinate : call.range(OpRole::Coordinates, hasLayer ? image.coordinates() : image.axes()))
            wave.check(coordinate, Sink::Address);
        checkLevel(wave, call);
        forEachView(wave, call[OpRole::Sampler], texture.lanes, [&](const View& sampler) {
            if (!sampler.descriptor.sampler || (sampler.descriptor.sampler->flags & kNonNormalizedSampler) != 0)
                return wave.fail("it needs a sampler with normalized coordinates");
            Sampling sampling(wave, call, image, *sampler.descriptor.sampler);
            for (const uint32_t lane : sampler.lanes)
                (sampling.*Run)(lane);
        });
    });
}

}  // namespace

Kernel samplingKernel(const Call& call) {
    if (call.info->family == dxil::OpFamily::Gather)
        return runCall<withSampler<&Sampling::gather>>;
    if (call.op() == DxOp::CalculateLOD)
        return runCall<withSampler<&Sampling::measureLevel>>;
    return call.info->family == dxil::OpFamily::Sample ? runCall<withSampler<&Sampling::sample>> : nullptr;
}

}  // namespace dxlens::cpu
