#include "core/patch/applicability.h"

#include "core/dxil/stages.h"

#include <algorithm>

namespace dxlens::patch {

std::string_view whyNotApplicable(std::string_view pass, std::span<const dxil::ShaderPtr> shaders) {
    const auto any = [&](const auto& holds) {
        return std::ranges::any_of(shaders, [&](const dxil::ShaderPtr& shader) { return holds(*shader); });
    };
    const auto anyEntry = [&](bool (*isOfKind)(dxil::Stage)) {
        return any([&](const dxil::Shader& shader) {
            return std::ranges::any_of(shader.entries, isOfKind, &dxil::EntryPoint::stage);
        });
    };
    if (shaders.empty())
        return "Open a shader first.";
    if (any([](const dxil::Shader& shader) { return shader.form != dxil::Form::Bitcode; }))
        return "Only compiled DXIL can be patched.";
    if (pass == "view" && !any([](const dxil::Shader& shader) { return shader.has(dxil::ShaderFlag::ViewId); }))
        return "No shader here reads SV_ViewID.";
    if (pass == "records" && !anyEntry(dxil::isRayTracing))
        return "There is no ray-tracing shader here.";
    if (pass == "urb" && !anyEntry(dxil::isTessellation))
        return "This pipeline has no hull or domain shader.";
    if ((pass == "repack" || pass == "relink") && !anyEntry(dxil::isGraphics))
        return "Only graphics stages have signatures.";
    if ((pass == "repack" || pass == "relink") && shaders.size() < 2)
        return "Open the neighbouring stage too.";
    return {};
}

}  // namespace dxlens::patch
