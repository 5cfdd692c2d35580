#include "core/patch/passes/urb/patch_urb.h"

#include "core/container/container_writer.h"
#include "core/dxil/opcodes.h"
#include "core/ir/builder.h"
#include "core/patch/passes/relink.h"
#include "core/patch/passes/urb/stage_patch.h"
#include "core/rootsig/rules.h"
#include "core/support/files.h"

#include "core/rootsig/embedded.h"
#include <algorithm>
#include <map>
#include <set>

namespace dxlens::patch {
namespace {

using dxil::DxOp;
using dxil::SignatureKind;
using dxil::Stage;

constexpr std::array kLoweredStages = {Stage::Vertex, Stage::Hull, Stage::Domain};
constexpr uint32_t kFirstSpaceTried = 1000;

/// The positions of the VS, the HS and the DS among the shaders.
using Positions = std::array<size_t, kLoweredStages.size()>;
/// Those that shaders embed, by the shader's position.
using RootSignatures = std::map<size_t, rootsig::RootSignature>;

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

Error checkChain(const urb::Chain& chain) {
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
        DXLENS_ASSIGN(std::optional<rootsig::RootSignature> embedded, rootsig::embeddedIn(shaders[position]));
        if (embedded)
            signatures[position] = std::move(*embedded);
    }
    return signatures;
}

uint32_t freeSpace(std::span<dxil::Shader> shaders, const RootSignatures& embedded,
                   std::span<const RootSignatureFile> files) {
    std::set<uint32_t> taken;
    for (const dxil::Shader& shader : shaders)
        for (const dxil::Resource& resource : shader.resources)
            taken.insert(resource.space);
    const auto take = [&](const rootsig::RootSignature& signature) {
        for (const rootsig::RootParameter& parameter : signature.parameters) {
            taken.insert(parameter.space);
            for (const rootsig::DescriptorRange& range : parameter.ranges)
                taken.insert(range.registers.space);
        }
    };
    for (const auto& [position, signature] : embedded)
        take(signature);
    for (const RootSignatureFile& file : files)
        take(file.signature);
    uint32_t space = kFirstSpaceTried;
    while (taken.contains(space))
        ++space;
    return space;
}

Error extendRootSignature(const std::string& path, rootsig::RootSignature& signature, uint32_t space) {
    signature.flags &= ~(rootsig::kDenyVertex | rootsig::kDenyHull | rootsig::kDenyDomain);
    signature.parameters.push_back({.kind = rootsig::RootParameterKind::Uav, .space = space});
    signature.parameters.push_back(
        {.kind = rootsig::RootParameterKind::Constants, .space = space, .constantCount = kDrawConstantCount});
    if (std::ranges::count(rootsig::checkRootSignature(signature, ""), "root-signature-size", &Finding::rule) > 0)
        return failure("{}: the root signature has no room for the 6 dwords that bind the URB buffer; shrink it", path);
    return Error::success();
}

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

BufferPlan planFor(const urb::Chain& chain, std::span<dxil::Shader> shaders, uint32_t space) {
    return {.space = space,
            .vertexEntryBytes = static_cast<uint32_t>(chain.find(urb::EntryKind::Vertex)->allocatedBytes),
            .hullEntryBytes = chain.layout.hull.allocatedBytes(),
            .hullUsedBytes = chain.layout.hull.usedBytes(),
            .separatesViews = std::ranges::any_of(
                shaders, [](const dxil::Shader& shader) { return shader.has(dxil::ShaderFlag::ViewId); })};
}

}  // namespace

Expected<EditLog> patchUrb(std::span<dxil::Shader> shaders, std::span<RootSignatureFile> files) {
    DXLENS_ASSIGN(const Positions positions, findStages(shaders));
    std::vector<urb::StageSource> sources;
    for (const size_t position : positions) {
        dxil::Shader& shader = shaders[position];
        if (shader.stage == Stage::Hull && !shader.entry().function)
            DXLENS_TRY(addCopyFunction(shader));
        sources.push_back({&shader, &shader.entry()});
    }
    const urb::Chain chain = analyzeChain(sources);
    DXLENS_TRY(checkChain(chain));
    DXLENS_TRY(requireLinked(shaders));
    DXLENS_ASSIGN(RootSignatures embedded, readRootSignatures(shaders));
    const BufferPlan plan = planFor(chain, shaders, freeSpace(shaders, embedded, files));

    EditLog log{.pass = "urb",
                .summary = text("The VS, HS and DS now exchange their data through a buffer, with {} bytes for "
                                "each vertex and {} for each patch.",
                                plan.vertexEntryBytes, plan.hullEntryBytes)};
    recordPlan(plan, log);
    for (const size_t position : positions)
        DXLENS_TRY(patchStage(shaders[position], position, chain, plan, log));
    const auto [vertex, hull, domain] = positions;
    adoptPatchConstants(shaders[domain], shaders[hull].entry().patchConstants());
    for (auto& [position, signature] : embedded) {
        dxil::Shader& shader = shaders[position];
        DXLENS_TRY(extendRootSignature(shader.path, signature, plan.space));
        shader.container = container::withPart(shader.container, "RTS0", rootsig::writeRootSignature(signature));
        log.edits.push_back(
            {.shader = position, .reason = "the root signature ends with the URB buffer and its constants"});
    }
    for (RootSignatureFile& file : files) {
        if (file.signature.isLocal())
            continue;
        DXLENS_TRY(extendRootSignature(file.path, file.signature, plan.space));
        log.notes.push_back(
            text("The root signature {} now ends with the URB buffer and its constants.", fileName(file.path)));
    }
    return log;
}

}  // namespace dxlens::patch
