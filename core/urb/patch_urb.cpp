#include "core/urb/patch_urb.h"

#include "core/container/container_writer.h"
#include "core/container/root_signature.h"
#include "core/dxil/opcodes.h"
#include "core/patch/edits.h"
#include "core/urb/buffer_code.h"
#include "core/urb/chain.h"

#include <algorithm>
#include <map>
#include <set>

namespace dxlens::urb {
namespace {

using dxil::DxOp;
using dxil::SemanticKind;
using dxil::SignatureKind;
using dxil::Stage;

constexpr std::array kLoweredStages = {Stage::Vertex, Stage::Hull, Stage::Domain};
constexpr uint32_t kFirstSpaceTried = 1000;
constexpr uint32_t kDrawConstantCount = 4;
constexpr uint32_t kRootSignatureDwords = 64;
constexpr std::string_view kHandleSemantic = "URB_HANDLE";

/// The positions of the VS, the HS and the DS among the shaders.
using Positions = std::array<size_t, kLoweredStages.size()>;
using RootSignatures = std::map<size_t, container::RootSignature>;

Expected<Positions> findStages(std::span<dxil::Shader> shaders) {
    for (const dxil::Shader& shader : shaders) {
        if (shader.isLibrary())
            return failure("{} is a library; compile its stages one by one, and patch those", shader.path);
        if (std::ranges::count(shader.entry().outputs(), kHandleSemantic, &dxil::SignatureElement::semantic) > 0)
            return failure("{} already writes {}; patch the original shaders", shader.path, kHandleSemantic);
    }
    Positions positions{};
    for (size_t index = 0; index < kLoweredStages.size(); ++index) {
        const Stage stage = kLoweredStages[index];
        if (const auto count = std::ranges::count(shaders, stage, &dxil::Shader::stage); count != 1)
            return failure("got {}; give it one vertex, one hull and one domain shader of the same pipeline",
                           counted(count, text("{} shader", nameOf(stage))));
        positions[index] = std::ranges::find(shaders, stage, &dxil::Shader::stage) - shaders.begin();
    }
    return positions;
}

/// Gives a pass-through hull shader the function that it stands for.
Error addCopyFunction(dxil::Shader& shader) {
    dxil::EntryPoint& entry = shader.entries.front();
    const auto shapeOf = [](const dxil::SignatureElement& element) { return std::pair(element.rows, element.cols); };
    if (!std::ranges::equal(entry.inputs(), entry.outputs(), {}, shapeOf, shapeOf))
        return failure("{}: a pass-through hull shader must have the same inputs and outputs", shader.path);
    ir::Module& module = shader.module;
    if (entry.symbolName.empty() || module.findFunction(entry.symbolName))
        entry.name = entry.symbolName = "urb_pass_through";
    entry.function = module.addFunction(entry.symbolName, module.types.function(module.types.voidType(), {}));
    ir::Builder builder(module, module.addBlock(entry.function));
    const ir::ValueId point = callOp(builder, DxOp::OutputControlPointID, module.types.integer(32), {});
    for (uint32_t id = 0; id < entry.inputs().size(); ++id) {
        const dxil::SignatureElement& element = entry.inputs()[id];
        const uint32_t bits = bitWidth(element.type) == 16 ? 16 : 32;
        const ir::TypeId type = isFloat(element.type) ? module.types.floating(bits) : module.types.integer(bits);
        for (uint32_t cell = 0; cell < element.rows * element.cols; ++cell) {
            const ir::ValueId row = builder.u32(cell / element.cols);
            const ir::ValueId column = module.constantU8(cell % element.cols);
            const ir::ValueId value = callOp(builder, DxOp::LoadInput, type, {builder.u32(id), row, column, point});
            callOp(builder, DxOp::StoreOutput, type, {builder.u32(id), row, column, value});
        }
    }
    builder.ret();
    return Error::success();
}

Error checkChain(const Chain& chain) {
    for (const Finding& finding : chain.findings)
        if (finding.severity == Severity::Error)
            return failure("{}: {}; {}", finding.file, finding.message, finding.fix);
    const dxil::Shader& hull = *chain.find(Stage::Hull)->source.shader;
    if (chain.layout.hull.inputPoints == 0)
        return failure("{}: the hull shader has no input control points to learn its instance from; give it an "
                       "InputPatch",
                       hull.path);
    if (!hull.entry().tessellation.patchConstantFunction)
        return failure("{}: the hull shader has no patch-constant function; compile it again", hull.path);
    return Error::success();
}

Expected<RootSignatures> readRootSignatures(std::span<dxil::Shader> shaders) {
    RootSignatures signatures;
    for (size_t position = 0; position < shaders.size(); ++position) {
        if (const auto part = shaders[position].container.find("RTS0")) {
            DXLENS_ASSIGN(signatures[position], within(shaders[position].path, container::readRootSignature(*part)));
        }
    }
    return signatures;
}

uint32_t freeSpace(std::span<dxil::Shader> shaders, const RootSignatures& signatures) {
    std::set<uint32_t> taken;
    for (const dxil::Shader& shader : shaders)
        for (const dxil::Resource& resource : shader.resources)
            taken.insert(resource.space);
    for (const auto& [position, signature] : signatures) {
        for (const container::RootParameter& parameter : signature.parameters) {
            taken.insert(parameter.space);
            for (const container::DescriptorRange& range : parameter.ranges)
                taken.insert(range.registers.space);
        }
    }
    uint32_t space = kFirstSpaceTried;
    while (taken.contains(space))
        ++space;
    return space;
}

/// A validator refuses a shader whose own root signature does not bind its resources.
Error extendRootSignature(dxil::Shader& shader, container::RootSignature signature, uint32_t space) {
    signature.flags &= ~(container::kDenyVertex | container::kDenyHull | container::kDenyDomain);
    signature.parameters.push_back({.kind = container::RootParameterKind::Uav, .space = space});
    signature.parameters.push_back(
        {.kind = container::RootParameterKind::Constants, .space = space, .constantCount = kDrawConstantCount});
    uint64_t dwords = 0;
    for (const container::RootParameter& parameter : signature.parameters)
        dwords += parameter.isConstants() ? parameter.constantCount : parameter.isTable() ? 1 : 2;
    if (dwords > kRootSignatureDwords)
        return failure("{}: its root signature has no room for the 6 dwords that bind the URB buffer; shrink it or "
                       "compile without it",
                       shader.path);
    shader.container = container::withPart(shader.container, "RTS0", container::writeRootSignature(signature));
    return Error::success();
}

/// Adds a uint in the first row that no element which stays has. Gives its ID.
uint32_t addHandle(dxil::Signature& signature, SignatureKind kind) {
    const auto isTaken = [&](int32_t row) {
        return std::ranges::any_of(signature, [&](const dxil::SignatureElement& element) {
            return factorKindOf(element) && row >= element.startRow && row < element.startRow + int64_t{element.rows};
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
    const uint32_t row = attributeCount(inputs);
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

/// Lowers one of the three stages.
class StagePatch {
public:
    StagePatch(dxil::Shader& shader, size_t position, const Chain& chain, const BufferPlan& plan, patch::EditLog& log)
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
        const bool holdsPoints = entry_.stage != Stage::Vertex && kind == controlPointSignature(entry_);
        return isLowered(kind) && (!holdsPoints || chain_.layout.hull.outputPoints > 0);
    }

    Error declare() {
        for (const SignatureKind kind : dxil::kSignatureKinds)
            bindings_.handles[static_cast<size_t>(kind)] =
                carriesHandle(kind) ? addHandle(entry_.signature(kind), kind) : ~0U;
        // A UAV comes before every constant buffer in the list, so it is added first to keep both positions.
        bindings_.buffer = patch::addResource(shader_, {.shape = {.resourceClass = dxil::ResourceClass::Uav,
                                                                  .kind = dxil::ResourceKind::RawBuffer,
                                                                  .isGloballyCoherent = true},
                                                        .name = "Urb",
                                                        .space = plan_.space});
        if (entry_.stage == Stage::Domain) {
            entry_.tessellation.inputControlPoints = chain_.layout.hull.outputPoints;
            return Error::success();
        }
        bindings_.constants =
            patch::addResource(shader_, {.shape = {.resourceClass = dxil::ResourceClass::Cbv,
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
        for (const Message& message : chain_.find(entry_.stage)->messages) {
            if (message.entry == EntryKind::Domain)
                continue;
            for (const Part& part : message.parts) {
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
                patch::removeElements(shader_, entry_, kind, [&](uint32_t id) {
                    return id != bindings_.handle(kind) && !factorKindOf(before[id]);
                });
        }
    }

    dxil::Shader& shader_;
    dxil::EntryPoint& entry_;
    size_t position_;
    const Chain& chain_;
    const BufferPlan& plan_;
    patch::EditLog& log_;
    BufferBindings bindings_;
    std::map<ir::FunctionId, BufferCode> code_;
    std::map<ir::ValueId, ir::ValueId> replacements_;  ///< none for a store
};

/// The stages may have declared their factors in different rows, which would put their handles in different ones too.
void adoptPatchConstants(dxil::Shader& domain, const dxil::Signature& written) {
    for (dxil::SignatureElement& element : domain.entries.front().signature(SignatureKind::PatchConstant)) {
        if (const auto same = std::ranges::find(written, element.kind, &dxil::SignatureElement::kind);
            same != written.end()) {
            element.startRow = same->startRow;
            element.startCol = same->startCol;
        }
    }
}

BufferPlan planFor(const Chain& chain, std::span<dxil::Shader> shaders, const RootSignatures& signatures) {
    return {.space = freeSpace(shaders, signatures),
            .vertexEntryBytes = static_cast<uint32_t>(chain.find(EntryKind::Vertex)->allocatedBytes),
            .hullEntryBytes = chain.layout.hull.allocatedBytes(),
            .hullUsedBytes = chain.layout.hull.usedBytes(),
            .separatesViews = std::ranges::any_of(
                shaders, [](const dxil::Shader& shader) { return shader.has(dxil::ShaderFlag::ViewId); })};
}

}  // namespace

Expected<patch::EditLog> patchUrb(std::span<dxil::Shader> shaders) {
    DXLENS_ASSIGN(const Positions positions, findStages(shaders));
    std::vector<StageSource> sources;
    for (const size_t position : positions) {
        dxil::Shader& shader = shaders[position];
        if (shader.stage == Stage::Hull && !shader.entry().function)
            DXLENS_TRY(addCopyFunction(shader));
        sources.push_back({&shader, &shader.entry()});
    }
    const Chain chain = analyzeChain(sources);
    DXLENS_TRY(checkChain(chain));
    DXLENS_ASSIGN(const RootSignatures signatures, readRootSignatures(shaders));
    const BufferPlan plan = planFor(chain, shaders, signatures);

    patch::EditLog log{.pass = "urb",
                       .summary = text("The VS, HS and DS now exchange their data through a buffer, with {} bytes for "
                                       "each vertex and {} for each patch.",
                                       plan.vertexEntryBytes, plan.hullEntryBytes)};
    recordPlan(plan, log);
    for (const size_t position : positions)
        DXLENS_TRY(StagePatch(shaders[position], position, chain, plan, log).run());
    adoptPatchConstants(shaders[positions[2]], shaders[positions[1]].entry().patchConstants());
    for (const auto& [position, signature] : signatures) {
        DXLENS_TRY(extendRootSignature(shaders[position], signature, plan.space));
        log.edits.push_back(
            {.shader = position, .reason = "the root signature ends with the URB buffer and its constants"});
    }
    return log;
}

}  // namespace dxlens::urb
