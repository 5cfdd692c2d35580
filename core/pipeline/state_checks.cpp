// The shaders against the rest of a pipeline's description.
#include "core/dxil/stages.h"
#include "core/pipeline/checks.h"
#include "core/signature/wording.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::pipeline {
namespace {

constexpr size_t kMaxRenderTargets = 8;

class StateChecker {
public:
    StateChecker(Shaders shaders, const FixedState& state) : shaders_(shaders), state_(state) {}

    Findings run() && {
        if (shaders_.empty())
            return {};
        if (state_.shaderModel)
            checkModel(*state_.shaderModel);
        if (!dxil::isGraphics(shaders_.front()->shader().stage))
            return std::move(findings_);
        if (state_.topology)
            checkTopology(*state_.topology);
        if (state_.renderTargets)
            checkTargets(*state_.renderTargets);
        if (state_.depthFormat)
            checkDepth(*state_.depthFormat);
        return std::move(findings_);
    }

private:
    Finding& report(std::string rule, const dxil::Shader& shader, std::string message, std::string fix) {
        return findings_.emplace_back(Finding{
            .rule = std::move(rule), .file = shader.path, .message = std::move(message), .fix = std::move(fix)});
    }

    const dxil::Shader& last() const { return shaders_.back()->shader(); }

    void checkModel(dxil::Version most) {
        for (const ShaderFacts* facts : shaders_)
            if (const dxil::Shader& shader = facts->shader(); shader.shaderModel > most)
                report("shader-model", shader,
                       text("{} is compiled as {}, but the device has shader model {}.{}.", fileName(shader.path),
                            shader.profile(), most.major, most.minor),
                       text("Compile it for shader model {}.{}, or ask for a newer device.", most.major, most.minor));
    }

    void requireTopology(std::string rule, const dxil::Shader& shader, std::string_view verb, Topology needed) {
        const std::string_view name = kTopologyNames[static_cast<size_t>(needed)];
        if (state_.topology != needed)
            report(std::move(rule), shader,
                   text("The topology type is {}, but {} {} {}{}s.",
                        kTopologyNames[static_cast<size_t>(*state_.topology)], signature::theShader(shader.stage), verb,
                        name, needed == Topology::Patch ? "e" : ""),
                   text("Set PrimitiveTopologyType to {}.", llvm::StringRef(name).upper()));
    }

    void checkTopology(Topology topology) {
        using dxil::InputPrimitive;
        using dxil::Stage;
        const dxil::Shader* geometry = findStage(shaders_, Stage::Geometry);
        const InputPrimitive taken = geometry ? geometry->entry().geometry.input : InputPrimitive::Undefined;
        const dxil::Shader* mesh = findStage(shaders_, Stage::Mesh);
        if (topology == Topology::Undefined) {
            // A mesh shader says for itself what it makes.
            if (!mesh && !findStage(shaders_, Stage::Amplification))
                report("topology-undefined", shaders_.front()->shader(), "The topology type is undefined.",
                       "Set PrimitiveTopologyType, most often to TRIANGLE.");
        } else if (mesh) {
            if (const dxil::MeshTopology made = mesh->entry().mesh.topology; made != dxil::MeshTopology::Undefined)
                requireTopology("topology-mesh", *mesh, "makes",
                                made == dxil::MeshTopology::Line ? Topology::Line : Topology::Triangle);
        } else if (const dxil::Shader* hull = findStage(shaders_, Stage::Hull);
                   hull || findStage(shaders_, Stage::Domain)) {
            requireTopology("topology-patch", hull ? *hull : *findStage(shaders_, Stage::Domain), "takes",
                            Topology::Patch);
        } else if (taken != InputPrimitive::Undefined) {
            const bool isLine = taken == InputPrimitive::Line || taken == InputPrimitive::LineAdjacency;
            if (topology != Topology::Patch || state_.isComplete)  // else the tessellation stages may be missing
                requireTopology("topology-geometry", *geometry, "takes",
                                taken >= InputPrimitive::Patch1  ? Topology::Patch
                                : taken == InputPrimitive::Point ? Topology::Point
                                : isLine                         ? Topology::Line
                                                                 : Topology::Triangle);
        } else if (topology == Topology::Patch && last().stage == Stage::Pixel &&
                   (state_.isComplete || findStage(shaders_, Stage::Vertex))) {
            report("topology-patch", shaders_.front()->shader(),
                   "The topology type is patch, but no stage takes patches.",
                   "Add a hull and a domain shader, or set PrimitiveTopologyType to TRIANGLE.");
        }
    }

    void checkTargets(const std::vector<std::string>& formats) {
        if (formats.size() > kMaxRenderTargets)
            report("target-count", last(), text("The pipeline has {} render targets.", formats.size()),
                   text("Keep it within {}.", kMaxRenderTargets));
        for (const auto [slot, format] : llvm::enumerate(formats)) {
            const TargetKind kind = targetKindOf(format);
            if (kind == TargetKind::Depth || kind == TargetKind::Unusable)
                report("target-format", last(),
                       text("Render target {} has the format '{}', which cannot be rendered to.", slot, format),
                       "Use a typed color format such as R8G8B8A8_UNORM or R16G16B16A16_FLOAT.");
            if ((kind == TargetKind::Unsigned || kind == TargetKind::Signed) &&
                llvm::is_contained(state_.blendedTargets, slot))
                report("target-blend", last(),
                       text("Render target {} is blended, but {} holds integers.", slot, format),
                       "Turn blending off for it, with IndependentBlendEnable if other targets need it.");
        }
        if (last().stage == dxil::Stage::Pixel)
            for (const dxil::SignatureElement& output : last().entry().outputs())
                for (uint32_t row = 0; row < output.rows && output.kind == dxil::SemanticKind::Target; ++row)
                    checkOutput(output, row, formats);
    }

    void checkOutput(const dxil::SignatureElement& output, uint32_t row, const std::vector<std::string>& formats) {
        const uint32_t slot = output.indices[row];
        if (state_.usesDualSource && slot == 1)
            return;  // the second source of target 0
        const std::string name = signature::rowName(output, row);
        const TargetKind held = slot < formats.size() ? targetKindOf(formats[slot]) : TargetKind::None;
        const bool isSigned = output.type == dxil::ComponentType::I32 || output.type == dxil::ComponentType::I16;
        const TargetKind written = dxil::isFloat(output.type) ? TargetKind::Float
                                   : isSigned                 ? TargetKind::Signed
                                                              : TargetKind::Unsigned;
        if (held == written || held == TargetKind::Depth || held == TargetKind::Unusable)
            return;
        Finding& finding =
            held == TargetKind::None
                ? report("target-missing", last(),
                         text("The pixel shader writes {}, but the pipeline has no render target {}.", name, slot),
                         "Add the target's format to RTVFormats, or remove the output.")
                : report("target-type", last(),
                         text("{} is {} in the pixel shader, but render target {} is {}.", name, nameOf(output.type),
                              slot, formats[slot]),
                         "Use a FLOAT, UNORM or SNORM format for a float, SINT for an int and UINT for a uint.");
        finding.subject = name;
        if (held != TargetKind::Float && (held == TargetKind::None || written != TargetKind::Float))
            finding.severity = Severity::Warning;
    }

    void checkDepth(const std::string& format) {
        const TargetKind kind = targetKindOf(format);
        if (kind != TargetKind::None && kind != TargetKind::Depth)
            report("target-format", last(),
                   text("The depth target has the format '{}', which is no depth format.", format),
                   "Use D32_FLOAT, D24_UNORM_S8_UINT, D16_UNORM or D32_FLOAT_S8X24_UINT.");
        if (last().stage != dxil::Stage::Pixel)
            return;
        for (const dxil::SignatureElement& output : last().entry().outputs()) {
            if (kind != TargetKind::None || !dxil::isDepthOrStencil(output.kind))
                continue;
            Finding& finding =
                report("target-depth-missing", last(),
                       text("The pixel shader writes {}, but the pipeline has no depth target.", output.displayName()),
                       "Set DSVFormat, or remove the output.");
            finding.severity = Severity::Warning;
            finding.subject = output.displayName();
        }
    }

    Shaders shaders_;
    const FixedState& state_;
    Findings findings_;
};

}  // namespace

Findings checkFixedState(Shaders shaders, const FixedState& state) {
    return StateChecker(shaders, state).run();
}

}  // namespace dxlens::pipeline
