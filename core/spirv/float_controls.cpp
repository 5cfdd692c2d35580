#include "core/spirv/float_controls.h"

namespace dxlens::spirv {
namespace {

struct FloatControl {
    spv::ExecutionMode mode;
    spv::Capability capability;
    std::string_view promise;
};

constexpr FloatControl kKeepDenormals = {spv::ExecutionModeDenormPreserve, spv::CapabilityDenormPreserve,
                                         "preserve denormals"};
constexpr FloatControl kFlushDenormals = {spv::ExecutionModeDenormFlushToZero, spv::CapabilityDenormFlushToZero,
                                          "flush denormals to zero"};
constexpr FloatControl kKeepSpecials = {spv::ExecutionModeSignedZeroInfNanPreserve,
                                        spv::CapabilitySignedZeroInfNanPreserve,
                                        "preserve signed zeros, infinities and NaNs"};

void setControl(Context& context, const FloatControl& control, uint32_t bits) {
    context.code.require(control.capability);
    context.addMode(control.mode, {bits});
}

void askForControl(Context& context, const FloatControl& control, uint32_t bits, Feature feature) {
    if (!context.code.computesFloats(bits))
        return;
    if (!context.state.supports(feature)) {
        context.state.caveats.insert(text("The device does not promise to {} in {}-bit floats (it lacks {}), so such "
                                          "values may differ from D3D12's.",
                                          control.promise, bits, nameOf(feature)));
        return;
    }
    context.state.features.insert(feature);
    setControl(context, control, bits);
}

/// What `dxc -denorm` chose; empty if it was not given.
std::string_view denormalModeOf(const Context& context) {
    const ir::Module& module = context.shader.module;
    const ir::FunctionId function =
        context.entry.function ? context.entry.function : context.entry.tessellation.patchConstantFunction;
    const ir::Attribute* mode = function ? module[module[function].attributes].find("fp32-denorm-mode") : nullptr;
    return mode ? std::string_view(mode->value) : std::string_view();
}

}  // namespace

void addFloatControls(Context& context) {
    if (context.state.supports(Feature::ShaderSignedZeroInfNanPreserveFloat32))
        setControl(context, kKeepSpecials, 32);
    else
        askForControl(context, kKeepSpecials, 32, Feature::ShaderSignedZeroInfNanPreserveFloat32);
    if (const std::string_view mode = denormalModeOf(context); mode == "preserve")
        askForControl(context, kKeepDenormals, 32, Feature::ShaderDenormPreserveFloat32);
    else if (mode == "ftz")
        askForControl(context, kFlushDenormals, 32, Feature::ShaderDenormFlushToZeroFloat32);
    askForControl(context, kKeepSpecials, 16, Feature::ShaderSignedZeroInfNanPreserveFloat16);
    // Minimum precision may flush.
    if (context.shader.has(dxil::ShaderFlag::NativeLowPrecision))
        askForControl(context, kKeepDenormals, 16, Feature::ShaderDenormPreserveFloat16);
    askForControl(context, kKeepSpecials, 64, Feature::ShaderSignedZeroInfNanPreserveFloat64);
    askForControl(context, kKeepDenormals, 64, Feature::ShaderDenormPreserveFloat64);
}

}  // namespace dxlens::spirv
