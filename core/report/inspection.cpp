#include "core/report/inspection.h"

#include "core/container/root_signature_text.h"
#include "core/report/constant_buffers.h"
#include "core/report/overview.h"
#include "core/report/plain_text.h"
#include "core/viewid/analysis.h"
#include "core/viewid/names.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using dxil::EntryPoint;
using dxil::Resource;
using dxil::Shader;

int64_t orMinusOne(uint32_t number) {
    return number == ~0U ? -1 : int64_t{number};
}

Json resourceJson(const Resource& resource) {
    Json json;
    json["name"] = resource.name;
    json["class"] = nameOf(resource.resourceClass());
    json["type"] = resource.shape.hlslName();
    json["space"] = orMinusOne(resource.space);
    json["register"] = orMinusOne(resource.lowerBound);
    json["count"] = orMinusOne(resource.count);
    json["bound_by"] = nullptr;
    return json;
}

bool hasSignatures(const EntryPoint& entry) {
    return !dxil::isRayTracing(entry.stage) && entry.stage != dxil::Stage::Node;
}

void addEntrySections(Json& json, const Shader& shader, const EntryPoint& entry) {
    if (hasSignatures(entry)) {
        addSignatures(json, shader, entry);
        addViewId(json, shader, entry);
        addUrb(json, shader, entry);
    }
    addStageState(json, entry);
}

void addSection(std::string& report, const std::string& section) {
    if (!section.empty())
        report += '\n' + section;
}

std::string resourcesText(const Shader& shader) {
    std::vector<Row> rows;
    for (const Resource& resource : shader.resources) {
        const std::string extent = resource.count == Resource::kUnbounded ? "[]"
                                   : resource.count == 1                  ? ""
                                                                          : text("[{}]", resource.count);
        rows.push_back({resource.binding(), resource.shape.hlslName(), resource.name + extent});
    }
    return rows.empty() ? "" : "Resources\n" + table(rows);
}

std::string entriesText(const Shader& shader) {
    std::vector<Row> rows;
    for (const EntryPoint& entry : shader.entries)
        rows.push_back({entry.name, std::string(nameOf(entry.stage)), stageStateText(entry)});
    return rows.empty() ? "" : "Entry points\n" + table(rows);
}

/// A bare semantic names all its elements; with an index, the one that holds that index.
bool isNamed(const dxil::SignatureElement& element, std::string_view name) {
    return equalsIgnoringCase(element.semantic, name) || equalsIgnoringCase(element.displayName(), name) ||
           std::ranges::any_of(element.indices, [&](uint32_t index) {
               return equalsIgnoringCase(text("{}{}", element.semantic, index), name);
           });
}

Explanation explainResource(const Resource& resource) {
    return {
        .title = "Resource " + resource.displayName(),
        .facts = {{"type", resource.shape.hlslName()},
                  {"binding", resource.binding()},
                  {"count", resource.count == Resource::kUnbounded ? "unbounded" : std::to_string(resource.count)}}};
}

Explanation explainViewId(const Shader& shader, const EntryPoint& entry) {
    const viewid::Source viewId;
    const std::vector<std::string> recorded = dependentNames(entry, viewid::computeState(shader, entry), viewId);
    Explanation explanation = {"What depends on SV_ViewID", {{"outputs", viewid::joinedOrNothing(recorded)}}};
    const viewid::Analysis sound(shader, entry, viewid::Mode::Sound);
    if (const std::vector<std::string> actual = dependentNames(entry, sound.state(), viewId); actual != recorded)
        explanation.facts.push_back({"with those that DXC misses", viewid::joinedOrNothing(actual)});
    if (!shader.has(dxil::ShaderFlag::ViewId))
        explanation.reasons.emplace_back("The shader never reads it.");
    if (!sound.topologyChain().empty())
        explanation.reasons.emplace_back("It also decides which primitives the shader emits.");
    if (!recorded.empty())
        explanation.reasons.emplace_back("Explain one of these outputs to see the instructions that lead to it.");
    return explanation;
}

std::string knownNames(const Shader& shader) {
    constexpr size_t kMostListed = 24;
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (names.size() < kMostListed && !name.empty() && !llvm::is_contained(names, name))
            names.push_back(name);
    };
    for (const EntryPoint& entry : shader.entries) {
        if (dxil::isRayTracing(entry.stage))
            add(entry.name);
        for (const dxil::Signature& signature : entry.signatures)
            for (const dxil::SignatureElement& element : signature)
                add(element.displayName());
    }
    for (const Resource& resource : shader.resources)
        add(resource.name);
    return names.empty() ? "it has none of those" : "try " + listed(names, "or");
}

}  // namespace

Expected<Json> inspectionJson(const Shader& shader, const LibraryInputs& inputs) {
    Json json;
    json["file"] = shader.path;
    json["stage"] = nameOf(shader.stage);
    json["shader_model"] = text("{}.{}", shader.shaderModel.major, shader.shaderModel.minor);
    json["validator_version"] = text("{}.{}", shader.validatorVersion.major, shader.validatorVersion.minor);
    json["hash"] = nameOf(shader.container.hash);
    json["resources"] = Json::array();
    for (const Resource& resource : shader.resources)
        json["resources"].push_back(resourceJson(resource));
    if (shader.isLibrary()) {
        json["entries"] = Json::array();
        for (const EntryPoint& entry : shader.entries) {
            Json item;
            item["name"] = entry.name;
            item["stage"] = nameOf(entry.stage);
            addEntrySections(item, shader, entry);
            json["entries"].push_back(std::move(item));
        }
    } else {
        json["entry"] = shader.entry().name;
        addEntrySections(json, shader, shader.entry());
    }
    DXLENS_TRY(addRecords(json, shader, inputs));
    DXLENS_TRY(addStack(json, shader, inputs));
    addConstantBuffers(json, shader);
    addContainer(json, shader.container);
    return json;
}

Expected<std::string> inspectionText(const Shader& shader, const LibraryInputs& inputs) {
    std::string report =
        text("{}: {}, {}, hash {}\n", shader.path,
             shader.isLibrary() ? "library" : text("{} shader {}", nameOf(shader.stage), shader.entry().name),
             shader.profile(), nameOf(shader.container.hash));
    if (const std::string state = shader.isLibrary() ? "" : stageStateText(shader.entry()); !state.empty())
        report += text("  {}\n", state);
    addSection(report, featuresText(shader.container));
    addSection(report, resourcesText(shader));
    addSection(report, constantBuffersText(shader));
    if (shader.isLibrary())
        addSection(report, entriesText(shader));
    for (const EntryPoint& entry : shader.entries) {
        if (!hasSignatures(entry))
            continue;
        std::string sections;
        addSection(sections, signaturesText(shader, entry));
        addSection(sections, viewIdText(shader, entry));
        addSection(sections, urbText(shader, entry));
        if (shader.isLibrary() && !sections.empty())
            addSection(report, text("== {} shader {}\n", nameOf(entry.stage), entry.name));
        report += sections;
    }
    DXLENS_ASSIGN(const std::string records, recordsText(shader, inputs));
    addSection(report, records);
    DXLENS_ASSIGN(const std::string stack, stackText(shader, inputs));
    addSection(report, stack);
    addSection(report, partsText(shader.container));
    return report;
}

Json inspectionJson(const std::string& path, const container::RootSignature& signature) {
    Json json;
    json["file"] = path;
    json["root_signature"]["version"] = nameOf(signature.version);
    json["root_signature"]["flags"] = signature.flags;
    json["root_signature"]["text"] = toHlsl(signature);
    return json;
}

std::string inspectionText(const std::string& path, const container::RootSignature& signature) {
    std::vector<Row> items;
    const std::string source = toHlsl(signature);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(source).rtrim(), '\n'))
        items.push_back({line.str()});
    return text("{}: root signature {}\n{}", path, nameOf(signature.version), table(items));
}

Expected<std::vector<Explanation>> explainName(const Shader& shader, std::string_view name,
                                               const LibraryInputs& inputs) {
    std::vector<Explanation> explanations;
    for (const EntryPoint& entry : shader.entries) {
        for (const dxil::SignatureKind kind : dxil::kSignatureKinds) {
            for (uint32_t id = 0; id < entry.signature(kind).size(); ++id) {
                if (!isNamed(entry.signature(kind)[id], name))
                    continue;
                explanations.push_back(explainPlacement(shader, entry, kind, id));
                if (shader.isLibrary())
                    explanations.back().title.insert(0, entry.name + ": ");
                llvm::append_range(explanations, explainDependencies(shader, entry, kind, id));
            }
        }
        if (equalsIgnoringCase(name, "SV_ViewID") && viewid::canAnalyze(shader))
            explanations.push_back(explainViewId(shader, entry));
    }
    for (const Resource& resource : shader.resources)
        if (resource.displayName() == name)
            explanations.push_back(explainResource(resource));
    llvm::append_range(explanations, explainConstants(shader, name));
    DXLENS_ASSIGN(const std::vector<Explanation> records, explainRecords(shader, inputs, name));
    llvm::append_range(explanations, records);
    if (explanations.empty())
        return failure("{}: no semantic, resource, constant or export is named {}; {}", shader.path, name,
                       knownNames(shader));
    return explanations;
}

}  // namespace dxlens::report
