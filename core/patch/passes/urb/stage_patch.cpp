#include "core/patch/passes/urb/stage_patch.h"

#include "core/patch/edits.h"
#include "core/patch/passes/urb/buffer_code.h"

#include <algorithm>
#include <map>

namespace dxlens::patch {
namespace {

using dxil::SemanticKind;
using dxil::SignatureKind;
using dxil::Stage;

/// Adds a uint in the first row that no element which stays has. Gives its ID.
uint32_t addHandle(dxil::Signature& signature, SignatureKind kind) {
    const auto isTaken = [&](int32_t row) {
        return std::ranges::any_of(signature, [&](const dxil::SignatureElement& element) {
            return urb::factorKindOf(element) && row >= element.startRow &&
                   row < element.startRow + int64_t{element.rows};
        });
    };
    int32_t row = 0;
    while (isTaken(row))
        ++row;
    const bool isPatchConstant = kind == SignatureKind::PatchConstant;
    signature.push_back(
        {.semantic = std::string(kHandleSemantic),
         .indices = {0},
         .type = dxil::ComponentType::U32,
         .interpolation = isPatchConstant ? dxil::Interpolation::Undefined : dxil::Interpolation::Constant,
         .startRow = row,
         .startCol = 0});
    return static_cast<uint32_t>(signature.size() - 1);
}

Expected<uint32_t> findOrAddVertexInput(dxil::Shader& shader, SemanticKind kind) {
    dxil::Signature& inputs = shader.entries.front().signature(SignatureKind::Input);
    if (const auto found = std::ranges::find(inputs, kind, &dxil::SignatureElement::kind); found != inputs.end())
        return static_cast<uint32_t>(found - inputs.begin());
    const uint32_t row = urb::attributeCount(inputs);
    if (row >= dxil::kSignatureRows)
        return failure("{}: the vertex shader has no input row left for {}; remove an input", shader.path,
                       nameOf(kind));
    inputs.push_back({.semantic = std::string(nameOf(kind)),
                      .indices = {0},
                      .type = dxil::ComponentType::U32,
                      .kind = kind,
                      .startRow = static_cast<int32_t>(row),
                      .startCol = 0});
    return static_cast<uint32_t>(inputs.size() - 1);
}

class StagePatch {
public:
    StagePatch(dxil::Shader& shader, size_t position, const urb::Chain& chain, const BufferPlan& plan, EditLog& log)
        : shader_(shader), entry_(shader.entries.front()), position_(position), chain_(chain), plan_(plan), log_(log) {}

    Error run() {
        DXLENS_TRY(declare());
        lowerMessages();
        if (entry_.stage != Stage::Domain && carriesHandle(SignatureKind::Output))
            codeOf(entry_.function).publishEntry(SignatureKind::Output);
        if (entry_.stage == Stage::Hull) {
            codeOf(entry_.tessellation.patchConstantFunction).copyFactors();
            codeOf(entry_.tessellation.patchConstantFunction).publishEntry(SignatureKind::PatchConstant);
        }
        removeSignatureAccesses();
        log_.edits.push_back({.shader = position_,
                              .reason = text("the {} binds the URB buffer, and passes only an entry's address through "
                                             "its signatures",
                                             abbreviationOf(entry_.stage))});
        return Error::success();
    }

private:
    bool isLowered(SignatureKind kind) const {
        if (entry_.stage == Stage::Vertex)
            return kind == SignatureKind::Output;
        return entry_.stage == Stage::Hull || kind != SignatureKind::Output;
    }

    bool carriesHandle(SignatureKind kind) const {
        const bool holdsPoints = entry_.stage != Stage::Vertex && kind == urb::controlPointSignature(entry_);
        return isLowered(kind) && (!holdsPoints || chain_.layout.hull.outputPoints > 0);
    }

    Error declare() {
        for (const SignatureKind kind : dxil::kSignatureKinds)
            bindings_.handles[static_cast<size_t>(kind)] =
                carriesHandle(kind) ? addHandle(entry_.signature(kind), kind) : ~0U;
        // A UAV comes before every constant buffer in the list, so it is added first to keep both positions.
        bindings_.buffer = addResource(shader_, {.shape = {.resourceClass = dxil::ResourceClass::Uav,
                                                           .kind = dxil::ResourceKind::RawBuffer,
                                                           .isGloballyCoherent = true},
                                                 .name = "Urb",
                                                 .space = plan_.space});
        if (entry_.stage == Stage::Domain) {
            entry_.tessellation.inputControlPoints = chain_.layout.hull.outputPoints;
            return Error::success();
        }
        bindings_.constants = addResource(shader_, {.shape = {.resourceClass = dxil::ResourceClass::Cbv,
                                                              .kind = dxil::ResourceKind::CBuffer,
                                                              .sizeBytes = kDrawConstantCount * sizeof(uint32_t)},
                                                    .name = "UrbDraw",
                                                    .space = plan_.space});
        return entry_.stage == Stage::Vertex ? declareVertexInputs() : Error::success();
    }

    Error declareVertexInputs() {
        DXLENS_ASSIGN(bindings_.vertexId, findOrAddVertexInput(shader_, SemanticKind::VertexID));
        DXLENS_ASSIGN(bindings_.instanceId, findOrAddVertexInput(shader_, SemanticKind::InstanceID));
        if (plan_.separatesViews && shader_.shaderModel < dxil::Version{6, 1}) {
            shader_.shaderModel = {6, 1};
            shader_.dxilVersion = {1, 1};
            if (!shader_.validatorAtLeast({1, 1}))
                shader_.validatorVersion = {1, 1};
            log_.notes.push_back(text("{} is now vs_6_1, since it reads SV_ViewID to find its entry.", shader_.path));
        }
        return Error::success();
    }

    BufferCode& codeOf(ir::FunctionId function) {
        return code_.try_emplace(function, shader_, function, bindings_, plan_).first->second;
    }

    void lowerMessages() {
        for (const urb::Message& message : chain_.find(entry_.stage)->messages) {
            if (message.entry == urb::EntryKind::Domain)
                continue;
            for (const urb::Part& part : message.parts) {
                const ir::ValueId result = codeOf(shader_.module.functionOf(part.call)).lower(message, part);
                replacements_[part.call] = message.isWrite() ? ir::ValueId{} : result;
                log_.edits.push_back({position_, part.call, result,
                                      text("dword {} of the {} message {}, which carries {}", part.dword,
                                           nameOf(message.kind), message.toText(), message.subject())});
            }
        }
    }

    void removeSignatureAccesses() {
        for (const auto& [call, value] : replacements_) {
            if (value)
                shader_.module.replaceUses(call, value);
            shader_.module.erase(call);
        }
        for (const SignatureKind kind : dxil::kSignatureKinds) {
            const dxil::Signature before = entry_.signature(kind);
            if (isLowered(kind))
                removeElements(shader_, entry_, kind, [&](uint32_t id) {
                    return id != bindings_.handle(kind) && !urb::factorKindOf(before[id]);
                });
        }
    }

    dxil::Shader& shader_;
    dxil::EntryPoint& entry_;
    size_t position_;
    const urb::Chain& chain_;
    const BufferPlan& plan_;
    EditLog& log_;
    BufferBindings bindings_;
    std::map<ir::FunctionId, BufferCode> code_;
    std::map<ir::ValueId, ir::ValueId> replacements_;  ///< none for a store
};

}  // namespace

Error patchStage(dxil::Shader& shader, size_t position, const urb::Chain& chain, const BufferPlan& plan, EditLog& log) {
    return StagePatch(shader, position, chain, plan, log).run();
}

}  // namespace dxlens::patch
