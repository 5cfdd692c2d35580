#include "core/report/inspection.h"

#include "core/report/overview.h"
#include "core/report/plain_text.h"
#include "core/report/records.h"
#include "core/report/sections.h"
#include "core/rootsig/text.h"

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

Json resourceJson(const Resource& resource, raytracing::BoundBy source) {
    Json json;
    json["name"] = resource.name;
    json["class"] = nameOf(resource.resourceClass());
    json["type"] = resource.shape.hlslName();
    json["space"] = orMinusOne(resource.space);
    json["register"] = orMinusOne(resource.lowerBound);
    json["count"] = orMinusOne(resource.count);
    json["bound_by"] = source == raytracing::BoundBy::Unknown ? Json() : Json(nameOf(source));
    return json;
}

void addEntrySections(Json& json, const Shader& shader, const inspect::EntryInspection& inspected) {
    addSignatures(json, inspected);
    addViewId(json, shader, inspected);
    addUrb(json, inspected);
    addStageState(json, *inspected.entry);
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

std::string badInstructionsText(const Shader& shader) {
    std::vector<Row> rows;
    for (const dxil::BadInstruction& bad : shader.badInstructions)
        rows.push_back({bad.reason});
    return rows.empty() ? "" : "Bad instructions, which the analyses below leave out\n" + table(rows);
}

std::string entriesText(const Shader& shader) {
    std::vector<Row> rows;
    for (const EntryPoint& entry : shader.entries)
        rows.push_back({entry.name, std::string(nameOf(entry.stage)), stageStateText(entry)});
    return rows.empty() ? "" : "Entry points\n" + table(rows);
}

}  // namespace

Json inspectionJson(const inspect::Inspection& inspection) {
    const Shader& shader = *inspection.shader;
    Json json = objectWithRoom(32);
    json["file"] = shader.path;
    json["stage"] = nameOf(shader.stage);
    for (const auto& [key, version] :
         {std::pair("shader_model", shader.shaderModel), {"validator_version", shader.validatorVersion}})
        json[key] = shader.hasShaderModel() ? Json(text("{}.{}", version.major, version.minor)) : Json();
    json["hash"] = nameOf(shader.container.hash);
    for (const dxil::BadInstruction& bad : shader.badInstructions)
        json["bad_instructions"].push_back(bad.reason);
    json["resources"] = Json::array();
    for (const auto [resource, source] : llvm::zip_equal(shader.resources, inspection.boundBy))
        json["resources"].push_back(resourceJson(resource, source));
    if (shader.isLibrary()) {
        json["entries"] = Json::array();
        for (const inspect::EntryInspection& inspected : inspection.entries) {
            Json item;
            item["name"] = inspected.entry->name;
            item["stage"] = nameOf(inspected.entry->stage);
            addEntrySections(item, shader, inspected);
            json["entries"].push_back(std::move(item));
        }
    } else {
        json["entry"] = shader.entry().name;
        addEntrySections(json, shader, inspection.entries.front());
    }
    addRecords(json, inspection);
    addStack(json, inspection);
    addConstantBuffers(json, inspection);
    addLayouts(json, inspection);
    addContainer(json, shader.container);
    return json;
}

std::string inspectionText(const inspect::Inspection& inspection) {
    const Shader& shader = *inspection.shader;
    std::string report =
        text("{}: {}, {}, hash {}\n", shader.path,
             shader.isLibrary() ? "library" : text("{} shader {}", nameOf(shader.stage), shader.entry().name),
             shader.profile(), nameOf(shader.container.hash));
    if (const std::string state = shader.isLibrary() ? "" : stageStateText(shader.entry()); !state.empty())
        report += text("  {}\n", state);
    addSection(report, badInstructionsText(shader));
    addSection(report, featuresText(shader.container));
    addSection(report, resourcesText(shader));
    addSection(report, constantBuffersText(inspection));
    if (shader.isLibrary())
        addSection(report, entriesText(shader));
    for (const inspect::EntryInspection& inspected : inspection.entries) {
        std::string sections;
        addSection(sections, signaturesText(inspected));
        addSection(sections, viewIdText(inspected));
        addSection(sections, urbText(inspected));
        if (shader.isLibrary() && !sections.empty())
            addSection(report, text("== {} shader {}\n", nameOf(inspected.entry->stage), inspected.entry->name));
        report += sections;
    }
    addSection(report, recordsText(inspection));
    addSection(report, stackText(inspection));
    addSection(report, partsText(shader.container));
    return report;
}

Expected<Json> inspectionJson(const Shader& shader, const raytracing::ApplicationState& application) {
    DXLENS_ASSIGN(const inspect::Inspection inspection, inspect::inspectShader(shader, application));
    return inspectionJson(inspection);
}

Expected<std::string> inspectionText(const Shader& shader, const raytracing::ApplicationState& application) {
    DXLENS_ASSIGN(const inspect::Inspection inspection, inspect::inspectShader(shader, application));
    return inspectionText(inspection);
}

Json inspectionJson(const std::string& path, const rootsig::RootSignature& signature) {
    Json json;
    json["file"] = path;
    json["root_signature"] = rootSignatureJson(signature);
    return json;
}

std::string inspectionText(const std::string& path, const rootsig::RootSignature& signature) {
    std::vector<Row> items;
    const std::string source = toHlsl(signature);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(source).rtrim(), '\n'))
        items.push_back({line.str()});
    return text("{}: root signature {}\n{}", path, nameOf(signature.version), table(items));
}

}  // namespace dxlens::report
