#pragma once

#include "core/cpu/observer.h"
#include "core/cpu/resources.h"
#include "core/dxil/calls.h"
#include <map>
#include <mutex>

namespace dxlens::devices {

/// Makes the reference device as inexact as D3D lets a GPU be (D3D11.3 3.1.3, 7.18.16 and chapter 22), to show how far
/// that can move each result. The error depends only on the seed, the instruction and the value.
class Rounding final : public cpu::Observer {
public:
    explicit Rounding(uint32_t seed) : seed_(seed) {}

    bool watchesInstructions(dxil::Stage /*stage*/) const override { return true; }
    void onInstruction(cpu::Wave& wave, cpu::Site site, const cpu::Operand& result) override;
    void onCorner(std::array<float, 4>& position, std::array<uint32_t, 2> target) override;

private:
    /// What the error of a sample is a share of: the texture's largest value, or 0 where nothing is blended.
    double filterScale(const cpu::Wave& wave, const dxil::OpCall& sample, uint32_t lane);

    uint32_t seed_;
    std::mutex lock_;
    std::map<const cpu::Storage*, double> largest_;
};

}  // namespace dxlens::devices
