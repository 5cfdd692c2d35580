#pragma once

#include "core/dxil/shader.h"

namespace dxlens::pipeline {

/// D3D12_PRIMITIVE_TOPOLOGY_TYPE.
enum class Topology : uint8_t { Undefined, Point, Line, Triangle, Patch };
inline constexpr std::array<std::string_view, 5> kTopologyNames = {"undefined", "point", "line", "triangle", "patch"};

/// What a pipeline's description holds beside its shaders, root signature and input layout. Formats are DXGI names,
/// with or without their prefix; "UNKNOWN" is no target.
struct FixedState {
    std::optional<Topology> topology;
    std::optional<std::vector<std::string>> renderTargets;
    std::optional<std::string> depthFormat;
    std::vector<uint32_t> blendedTargets;
    bool usesDualSource = false;
    std::optional<dxil::Version> shaderModel;  ///< the highest that the device has
    bool isComplete = false;                   ///< the application adds nothing, so what the files lack is an error
};

/// What a format holds, if the output merger can write it.
enum class TargetKind : uint8_t { None, Float, Unsigned, Signed, Depth, Unusable };
TargetKind targetKindOf(std::string_view format);

}  // namespace dxlens::pipeline
