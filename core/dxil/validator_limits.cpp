#include "core/dxil/validator_limits.h"

#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"
#include "core/ir/cfg.h"

#include <algorithm>
#include <set>

namespace dxlens::dxil {
namespace {

std::optional<std::string> arrayOverrun(const ir::Module& module, const ir::Value& address) {
    const ir::Type& array = module[module.typeOf(address.operands[0]).element];
    const uint64_t index = address.operands.size() > 2 ? module.integerOf(address.operands[2]).value_or(0) : 0;
    if (array.isArray() && array.count > 0 && index >= array.count)
        return text("element {} of an array of {}", index, array.count);
    return std::nullopt;
}

std::optional<std::string> bufferOverrun(const Shader& shader, const ConstantLoad& load) {
    const uint64_t offset = load.offset.value_or(0);
    const std::optional<ResourceShape> shape = resolveHandle(shader, load.handle).shape;
    if (shape && shape->sizeBytes > 0 && offset >= shape->sizeBytes)
        return text("byte {} of a constant buffer of {} bytes", offset, shape->sizeBytes);
    return std::nullopt;
}

std::optional<std::string> registerOverrun(const Shader& shader, ir::ValueId handle) {
    const HandleSource source = resolveHandle(shader, handle).sources.front();
    const std::optional<uint64_t> number = shader.module.integerOf(source.index);
    if (source.kind != HandleSource::Kind::Declared || !number)
        return std::nullopt;
    const Resource& resource = shader.resources[source.resource];
    if (*number >= resource.lowerBound && *number - resource.lowerBound < resource.count)
        return std::nullopt;
    return text("element {} of {}", static_cast<int32_t>(*number - resource.lowerBound), resource.displayName());
}

std::optional<std::string> signatureOverrun(const Shader& shader, const SignatureAccess& access) {
    const EntryPoint& entry = shader.entry();
    const Signature& signature = entry.signature(access.signature);
    if (access.element < signature.size() && access.row.value_or(0) >= signature[access.element].rows)
        return text("row {} of {}", access.row.value_or(0), signature[access.element].displayName());
    const uint32_t vertices = access.has(kEvaluatesInput) ? 3
                              : access.signature == SignatureKind::Output
                                  ? entry.tessellation.outputControlPoints
                                  : entry.tessellation.inputControlPoints + vertexCount(entry.geometry.input);
    const uint64_t vertex = shader.module.integerOf(access.vertex).value_or(0);
    if (!access.isStore() && vertices > 0 && vertex >= vertices)
        return text("vertex {} of {}", vertex, vertices);
    return std::nullopt;
}

using StoredColumn = std::tuple<size_t, SignatureKind, uint32_t, uint32_t>;

std::set<StoredColumn> requiredStores(const Shader& shader) {
    std::set<StoredColumn> columns;
    for (size_t position = 0; position < shader.entries.size(); ++position) {
        const EntryPoint& entry = shader.entries[position];
        for (const ir::FunctionId function : functionsOf(shader, entry)) {
            for (const ir::ValueId id : shader.module.instructions(function)) {
                const std::optional<SignatureAccess> access = signatureAccess(shader.module, id, entry.stage);
                if (!access || !access->isStore())
                    continue;
                const SemanticKind kind = entry.signature(access->signature)[access->element].kind;
                if (access->signature == SignatureKind::PatchConstant ||
                    (kind != SemanticKind::Arbitrary && kind != SemanticKind::Target))
                    columns.emplace(position, access->signature, access->element, access->col);
            }
        }
    }
    return columns;
}

bool hasEndlessLoop(const ir::Module& module, ir::FunctionId function) {
    if (module[function].blocks.size() < 2)
        return false;
    const ir::Cfg cfg(module, function);
    const ir::DominatorTree exits(cfg, ir::DominatorTree::Direction::Post);
    return !std::ranges::all_of(cfg.blocks(), [&](ir::BlockId block) { return exits.contains(block); });
}

}  // namespace

std::optional<std::string> constantOverrun(const Shader& shader, ir::ValueId instruction) {
    const ir::Value& value = shader.module[instruction];
    if (value.op == ir::Op::GetElementPtr)
        return arrayOverrun(shader.module, value);
    if (const std::optional<ConstantLoad> load = constantLoad(shader, instruction))
        return bufferOverrun(shader, *load);
    if (OpCall(shader.module, instruction).has(OpRole::Index))
        return registerOverrun(shader, instruction);
    const std::optional<SignatureAccess> access = signatureAccess(shader.module, instruction, shader.stage);
    return access && !shader.isLibrary() ? signatureOverrun(shader, *access) : std::nullopt;
}

bool lostRequiredCode(const Shader& before, const Shader& after) {
    return requiredStores(before) != requiredStores(after) ||
           std::ranges::any_of(after.module.functions(), [&](ir::FunctionId function) {
               return hasEndlessLoop(after.module, function) && !hasEndlessLoop(before.module, function);
           });
}

}  // namespace dxlens::dxil
