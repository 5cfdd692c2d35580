#include "core/dxil/load.h"

#include "core/dxil/metadata_reader.h"
#include "core/ir/reader.h"

#include <algorithm>

namespace dxlens::dxil {
namespace {

Version versionIn(MetadataView record, size_t first, Version fallback) {
    return {record[first].u32(fallback.major), record[first + 1].u32(fallback.minor)};
}

Expected<Stage> stageNamed(std::string_view prefix) {
    using enum Stage;
    for (const Stage stage : {Pixel, Vertex, Geometry, Hull, Domain, Compute, Library, Mesh, Amplification})
        if (equalsIgnoringCase(abbreviationOf(stage), prefix))
            return stage;
    return failure("dx.shaderModel names no known stage");
}

Error readEntryPoints(Shader& shader) {
    const llvm::ArrayRef<ir::MetadataId> records = shader.module.metadata.find("dx.entryPoints");
    if (records.empty() || (!shader.isLibrary() && records.size() > 1))
        return failure("dx.entryPoints has {}", counted(records.size(), "record"));
    shader.flags = MetadataView(shader.module, records.front())[4].tagged(kShaderFlagsTag).integer().value_or(0);
    // A library's first record stands for the library itself.
    for (const ir::MetadataId record : records.drop_front(shader.isLibrary() ? 1 : 0)) {
        DXLENS_ASSIGN(EntryPoint entry, readEntryPoint(shader.module, {shader.module, record}, shader.stage));
        shader.entries.push_back(std::move(entry));
    }
    return Error::success();
}

std::optional<std::vector<uint32_t>> readStoredViewIdState(const ir::Module& module) {
    const ir::ValueId array = MetadataView::named(module, "dx.viewIdState")[0].value();
    if (!array || module[array].kind != ir::ValueKind::Aggregate)
        return std::nullopt;
    std::vector<uint32_t> words;
    for (const ir::ValueId word : module[array].operands)
        words.push_back(static_cast<uint32_t>(module.integerOf(word).value_or(0)));
    return words;
}

void markBadCalls(Shader& shader) {
    shader.badInstructions = findBadCalls(shader);
    for (const BadInstruction& bad : shader.badInstructions) {
        ir::Value call = shader.module[bad.instruction];
        call.flags |= ir::kUnrecognized;
        shader.module.rewrite(bad.instruction, std::move(call));
    }
}

/// Names are a convenience: a shader whose reflection is damaged still opens, and `check` reports the damage.
void takeResourceNames(Shader& shader, std::string_view part) {
    const auto isUnnamed = [](const Resource& resource) { return resource.name.empty(); };
    if (std::ranges::none_of(shader.resources, isUnnamed) || !shader.container.find(part))
        return;
    const std::optional<ir::Module> module = llvm::expectedToStdOptional(readModulePart(shader.container, part));
    if (!module)
        return;
    const MetadataView lists = MetadataView::named(*module, "dx.resources");
    for (Resource& resource : shader.resources)
        if (isUnnamed(resource))
            resource.name = lists[static_cast<size_t>(resource.resourceClass())][resource.id][2].string().value_or("");
}

}  // namespace

Expected<Shader> shaderFromModule(std::string path, ir::Module module) {
    Shader shader{.path = std::move(path), .module = std::move(module)};
    const MetadataView model = MetadataView::named(shader.module, "dx.shaderModel");
    if (model.isNull())
        return failure("the module has no dx.shaderModel, so it is not DXIL");
    DXLENS_ASSIGN(shader.stage, stageNamed(model[0].string().value_or("")));
    shader.shaderModel = versionIn(model, 1, {6, 0});
    shader.dxilVersion = versionIn(MetadataView::named(shader.module, "dx.version"), 0, {1, 0});
    shader.validatorVersion = versionIn(MetadataView::named(shader.module, "dx.valver"), 0, {1, 0});
    DXLENS_ASSIGN(shader.resources, readResources(shader.module));
    DXLENS_TRY(readEntryPoints(shader));
    shader.storedViewIdState = readStoredViewIdState(shader.module);
    markBadCalls(shader);
    return shader;
}

Expected<ir::Module> readModulePart(const container::Container& container, std::string_view name) {
    const std::optional<Bytes> part = container.find(name);
    if (!part)
        return failure("there is no {} part", name);
    const std::string place = text("{} part", name);
    DXLENS_ASSIGN(const container::Program program, within(place, container::readProgram(*part)));
    return within(place, ir::readBitcode(program.bitcode));
}

Expected<Shader> shaderFromContainer(std::string path, container::Container container) {
    const bool hasOnlyDebugCode = !container.find("DXIL") && container.find("ILDB");
    DXLENS_ASSIGN(ir::Module module, readModulePart(container, hasOnlyDebugCode ? "ILDB" : "DXIL"));
    DXLENS_ASSIGN(Shader shader, shaderFromModule(std::move(path), std::move(module)));
    shader.container = std::move(container);
    takeResourceNames(shader, "STAT");
    takeResourceNames(shader, "ILDB");
    return shader;
}

}  // namespace dxlens::dxil
