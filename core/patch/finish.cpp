#include "core/patch/finish.h"

#include "core/container/small_parts.h"
#include "core/dxil/derived/parts.h"
#include "core/dxil/derived/requirements.h"
#include "core/dxil/load.h"
#include "core/dxil/metadata_writer.h"
#include "core/ir/edit/simplify.h"
#include "core/ir/verifier.h"
#include "core/ir/writer.h"
#include "core/patch/reflection.h"
#include "core/rootsig/rules.h"
#include "core/signature/masks.h"
#include "core/viewid/analysis.h"
#include "core/viewid/serialized.h"

#include "core/rootsig/embedded.h"
#include <algorithm>

namespace dxlens::patch {
namespace {

using container::OwnedPart;
using Parts = std::vector<OwnedPart>;

bool remove(Parts& parts, std::string_view name) {
    return std::erase_if(parts, [&](const OwnedPart& part) { return part.name == name; }) > 0;
}

/// DXC's order, with the parts that it does not know at the end.
void sortParts(Parts& parts) {
    constexpr std::array<std::string_view, 13> kOrder = {"SFI0", "ISG1", "OSG1", "PSG1", "VERS", "RDAT", "PSV0",
                                                         "RTS0", "ILDB", "STAT", "ILDN", "HASH", "DXIL"};
    std::ranges::stable_sort(parts, {}, [&](const OwnedPart& part) { return std::ranges::find(kOrder, part.name); });
}

void setParts(dxil::Shader& shader, Parts parts) {
    sortParts(parts);
    shader.container = container::assembleContainer(parts, container::inheritedHash(shader.container.hash));
}

Error verify(const dxil::Shader& shader) {
    DXLENS_TRY(ir::verify(shader.module));
    return dxil::verifyCalls(shader);
}

/// Gives the shader a new container: its code, the derived parts, and the rest of `parts`.
Error assemble(dxil::Shader& shader, Parts parts, Bytes bitcode, bool keepsShaderHash) {
    std::erase_if(parts, [](const OwnedPart& part) { return dxil::isDerivedPart(part.name); });
    DXLENS_ASSIGN(Parts derived, dxil::derivedParts(shader));
    std::ranges::move(derived, std::back_inserter(parts));

    putPart(parts, {"DXIL", programOf(shader, bitcode)});
    if (!keepsShaderHash && (remove(parts, "HASH") || shader.validatorAtLeast({1, 5})))
        parts.push_back({"HASH", container::writeShaderHash(bitcode)});
    setParts(shader, std::move(parts));
    return within("the written code does not load",
                  dxil::shaderFromContainer(shader.path, shader.container).takeError());
}

/// Those of a shader that can be patched have no effect, and no pass keeps their operands up to date.
void removeBadInstructions(dxil::Shader& shader) {
    if (std::exchange(shader.badInstructions, {}).empty())
        return;
    for (const ir::FunctionId function : shader.module.functions())
        for (const ir::ValueId id : shader.module.instructions(function))
            if (shader.module[id].has(ir::kUnrecognized))
                shader.module.erase(id);
}

void removeUnusedSymbols(dxil::Shader& shader) {
    std::vector<ir::FunctionId> roots;
    for (const dxil::EntryPoint& entry : shader.entries)
        for (const ir::FunctionId function : {entry.function, entry.tessellation.patchConstantFunction})
            if (function)
                roots.push_back(function);
    ir::removeUnusedSymbols(shader.module, roots);
}

/// An unbounded resource array has length 0, so the validator takes any constant index into it for an overrun, unless
/// the address is a constant and no instruction.
void foldUnboundedAddresses(ir::Module& module) {
    for (const ir::ValueId global : module.globals()) {
        if (const ir::Type& held = module[module.typeOf(global).element]; !held.isArray() || held.count != 0)
            continue;
        for (const ir::ValueId user : module.users(global)) {
            const ir::Value& address = module[user];
            if (address.is(ir::Op::GetElementPtr) && std::ranges::all_of(address.operands, [&](ir::ValueId operand) {
                    return module[operand].isConstant();
                }))
                module.replaceAndErase(user, module.constantExpression({.kind = ir::ValueKind::ConstantExpr,
                                                                        .op = address.op,
                                                                        .type = address.type,
                                                                        .operands = address.operands}));
        }
    }
}

Error refreshFlags(dxil::Shader& shader) {
    DXLENS_ASSIGN(const container::RuntimeData stored, container::runtimeDataOf(shader.container));
    const dxil::Requirements requirements = dxil::requirementsOf(shader, stored.subobjects);
    shader.flags = requirements.flags;
    for (dxil::Resource& resource : shader.resources)
        resource.usesAtomic64 = false;
    for (const size_t position : requirements.atomic64Resources)
        shader.resources[position].usesAtomic64 = true;
    return Error::success();
}

void refreshViewIdState(dxil::Shader& shader) {
    shader.storedViewIdState.reset();
    if (shader.isLibrary() || !viewid::canAnalyze(shader))
        return;
    std::vector<uint32_t> words = viewid::toMetadataWords(viewid::computeState(shader, shader.entry()));
    if (std::ranges::any_of(words, [](uint32_t word) { return word != 0; }))
        shader.storedViewIdState = std::move(words);
}

/// The first resource that a patch added and the shader's own root signature does not bind, or null. The validator
/// refuses such a pair.
const dxil::Resource* findUnboundResource(const dxil::Shader& shader) {
    const auto signature = llvm::expectedToStdOptional(rootsig::embeddedIn(shader)).value_or(std::nullopt);
    if (!signature)
        return nullptr;
    for (const dxil::Resource& resource : shader.resources) {
        if (resource.record)  // only what a pass added has none yet
            continue;
        const auto match = rootsig::findBinding(*signature, rootsig::registersOf(resource), shader.stage);
        if (!match || !match->isWhole())
            return &resource;
    }
    return nullptr;
}

/// Gives a note on each loss.
std::vector<std::string> dropOutdatedParts(const dxil::Shader& shader, Parts& parts) {
    std::vector<std::string> notes;
    for (const std::string_view name : kDebugParts)
        remove(parts, name);
    if (const dxil::Resource* unbound = findUnboundResource(shader)) {
        remove(parts, "RTS0");
        notes.push_back(text("its root signature does not bind {} ({}) and was dropped; supply one that does",
                             unbound->displayName(), unbound->binding()));
    }
    return notes;
}

}  // namespace

Expected<std::vector<std::string>> finish(dxil::Shader& shader) {
    if (shader.module.triple.empty()) {
        shader.module.triple = "dxil-ms-dx";
        shader.module.dataLayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
    }
    removeBadInstructions(shader);
    removeUnusedSymbols(shader);
    foldUnboundedAddresses(shader.module);
    DXLENS_TRY(within("the patched code is invalid", verify(shader)));
    signature::refreshMasks(shader);
    DXLENS_TRY(refreshFlags(shader));
    refreshViewIdState(shader);

    Parts parts = container::copyParts(shader.container);
    std::vector<std::string> notes = dropOutdatedParts(shader, parts);
    if (shader.container.find("STAT")) {
        DXLENS_ASSIGN(const ir::Module reflection, updatedReflection(shader));
        putPart(parts, {"STAT", programOf(shader, ir::writeBitcode(reflection))});
    }
    if (!shader.validatorAtLeast({1, 1}))
        shader.storedViewIdState.reset();  // only its reflection has one
    dxil::writeMetadata(shader);
    DXLENS_TRY(assemble(shader, std::move(parts), ir::writeBitcode(shader.module), /*keepsShaderHash=*/false));
    return notes;
}

Error rebuild(dxil::Shader& shader, bool keepsCode) {
    DXLENS_TRY(verify(shader));
    const std::optional<Bytes> code = keepsCode ? shader.container.find("DXIL") : std::nullopt;
    ByteBuffer bitcode;
    if (code) {
        DXLENS_ASSIGN(const container::Program program, container::readProgram(*code));
        bitcode.assign(program.bitcode.begin(), program.bitcode.end());
    } else {
        bitcode = ir::writeBitcode(shader.module);
    }
    // A hash that covers the source is of the debug module, which has not changed. A shader without one is paired with
    // its PDB by name.
    const std::optional<container::ShaderHash> hash = container::readShaderHash(shader.container);
    return assemble(shader, container::copyParts(shader.container), bitcode,
                    hash ? hash->includesSource : code.has_value());
}

void addParts(dxil::Shader& shader, std::span<const container::OwnedPart> added) {
    Parts parts = container::copyParts(shader.container);
    for (const OwnedPart& part : added)
        putPart(parts, part);
    setParts(shader, std::move(parts));
}

ByteBuffer programOf(const dxil::Shader& shader, Bytes bitcode) {
    return container::writeProgram({.version = dxil::encodeTarget(shader.stage, shader.shaderModel),
                                    .dxilVersion = shader.dxilVersion.major << 8 | shader.dxilVersion.minor,
                                    .bitcode = bitcode});
}

}  // namespace dxlens::patch
