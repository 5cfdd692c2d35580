#include "core/devices/rounding.h"

#include "core/dxil/calls.h"

#include <cmath>
#include <llvm/Support/xxhash.h>

namespace dxlens::devices {
namespace {

using dxil::DxOp;

constexpr double kLastPlace = 0x1p-23;

struct Tolerance {
    double relative = 0;
    double absolute = 0;
    /// Else a result with few significant bits is taken to be exact, as a sum of small whole numbers is.
    bool isAlwaysInexact = false;
};

Tolerance toleranceOfCall(const dxil::OpCall& call, dxil::Stage stage) {
    const DxOp op = call.info().op;
    if (op == DxOp::Sin || op == DxOp::Cos)
        return {0, 0.0008, true};
    if (op == DxOp::Log)
        return {4 * kLastPlace, 0x1p-21, true};
    if (op == DxOp::Exp || op == DxOp::Sqrt || op == DxOp::Rsqrt)
        return {4 * kLastPlace, 0, true};
    if (call.has(dxil::kIsTranscendental))  // drivers build the others from those
        return {0.0008, 0.0008, true};
    if (op == DxOp::CalculateLOD)
        return {0, 0.25, true};
    if (call.is(dxil::OpFamily::Sample))  // a filter's weights need have only 8 bits
        return {kLastPlace, 0x1p-8};
    if (op == DxOp::FMad || op == DxOp::Fma || call.info().className.starts_with("dot"))
        return {2 * kLastPlace};
    const bool isFixedFunction = op == DxOp::DomainLocation || call.is(dxil::OpFamily::RayTracing) ||
                                 call.is(dxil::OpFamily::RayQuery) ||
                                 (call.is(dxil::OpFamily::Signature) && stage == dxil::Stage::Pixel);
    return isFixedFunction                      ? Tolerance{0x1p-16, 0x1p-16}
           : call.has(dxil::OpRole::IsUnsigned) ? Tolerance{8 * kLastPlace}
                                                : Tolerance{};
}

Tolerance toleranceOf(cpu::Site site, dxil::Stage stage) {
    if (const dxil::OpCall call(site.shader->module, site.instruction); call)
        return toleranceOfCall(call, stage);
    const ir::Op op = site.shader->module[site.instruction].op;
    return op == ir::Op::FDiv ? Tolerance{2.5 * kLastPlace, 0, true}
                              : Tolerance{ir::isFloatBinary(op) ? kLastPlace : 0};
}

/// From -1 to 1.
double noise(std::array<uint32_t, 3> key) {
    const uint64_t hash = llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(key.data()), sizeof key});
    return static_cast<double>(static_cast<int64_t>(hash)) * 0x1p-63;
}

}  // namespace

double Rounding::filterScale(const cpu::Wave& wave, const dxil::OpCall& sample, uint32_t lane) {
    const auto descriptorOf = [&](dxil::OpRole role) -> const cpu::Descriptor& {
        return wave.descriptor(wave.info().operands[sample.info().positionOf(role)], lane);
    };
    const rootsig::StaticSampler* sampler = descriptorOf(dxil::OpRole::Sampler).sampler;
    const cpu::Storage* storage = descriptorOf(dxil::OpRole::Resource).storage;
    if (!sampler || !storage || (sampler->filter & rootsig::StaticSampler::kLinear) == 0)
        return 0;
    if (sample.has(dxil::OpRole::Reference) || !isFloat(storage->values.type))
        return 1;
    const std::scoped_lock guard(lock_);
    const auto [known, isNew] = largest_.try_emplace(storage);
    for (size_t index = 0; isNew && index < storage->values.size(); ++index)
        if (const double value = std::abs(scenario::toDouble(storage->values.at(index))); std::isfinite(value))
            known->second = std::max(known->second, value);
    return known->second;
}

void Rounding::onInstruction(cpu::Wave& wave, cpu::Site site, const cpu::Operand& result) {
    if (!result.isFloat || result.bits == 64 || result.constant)
        return;
    const Tolerance tolerance = toleranceOf(site, wave.code().stage.entry->stage);
    if (tolerance.relative == 0 && tolerance.absolute == 0)
        return;
    const bool isHalf = result.bits == 16;
    const double relative = std::max(tolerance.relative, isHalf ? 0x1p-10 : 0);
    const bool hasStatus = wave.site().shader->module.typeOf(site.instruction).isStruct();
    const dxil::OpCall call(site.shader->module, site.instruction);
    const bool isSample = call.is(dxil::OpFamily::Sample) && call.info().op != DxOp::CalculateLOD;
    // A texel may be narrowed to a half by either rounding.
    const bool isAlwaysInexact = tolerance.isAlwaysInexact || (isHalf && isSample);
    for (uint32_t index = 0; index < result.rows - (hasStatus ? 1 : 0); ++index) {
        const cpu::Operand element = result.element(index);
        for (const uint32_t lane : wave.active()) {
            const uint32_t bits = wave.word(element, lane);
            const double value = wave.number(element, lane);
            if (!std::isfinite(value) || (!isAlwaysInexact && (bits & (isHalf ? 0x7 : 0xFF)) == 0))
                continue;
            const double absolute = tolerance.absolute * (isSample ? filterScale(wave, call, lane) : 1);
            // Less than a half's last place would often round away.
            const double share = noise({seed_, site.instruction.index, bits});
            const double error =
                (isHalf && isSample ? std::copysign(1, share) : share) * relative * std::abs(value) + share * absolute;
            wave.setNumber(element, lane, static_cast<float>(value + error));
        }
    }
}

/// A device may snap to 8 bits below the pixel, or to more, and interpolate from either.
void Rounding::onCorner(std::array<float, 4>& position, std::array<uint32_t, 2> target) {
    const uint32_t key = std::bit_cast<uint32_t>(position[0]) * 31 + std::bit_cast<uint32_t>(position[1]);
    for (uint32_t axis = 0; axis < 2; ++axis)
        position[axis] += static_cast<float>(noise({seed_, axis, key}) * 0x1p-7 / target[axis] * position[3]);
    position[2] *= static_cast<float>(1 + noise({seed_, 2, key}) * 4 * kLastPlace);
}

}  // namespace dxlens::devices
