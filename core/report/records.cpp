#include "core/report/records.h"

#include "core/report/json_builders.h"
#include "core/report/plain_text.h"
#include "core/report/sections.h"
#include "core/rootsig/text.h"

#include <llvm/ADT/StringExtras.h>
#include <map>

namespace dxlens::report {
namespace {

using inspect::ListedRecord;
using raytracing::Export;
using raytracing::Role;
using raytracing::StateObject;
using rootsig::RootParameter;
using rootsig::RootSignature;

Json subobjectJson(const raytracing::Subobject& subobject) {
    const bool isRootSignature = subobject.isRootSignature();
    return jsonObject(
        {{"name", subobject.name},
         {"kind", raytracing::nameOf(subobject.kind)},
         {"hlsl", raytracing::toHlsl(subobject)},
         {"root_signature", isRootSignature ? rootSignatureJson(subobject.rootSignature) : Json(), isRootSignature}});
}

Json associatedName(const StateObject& state, const Export& item, Role role) {
    const raytracing::Subobject* subobject = state.associated(item, role);
    return subobject ? Json(subobject->name) : Json();
}

std::string_view kindKey(const RootParameter& parameter) {
    if (parameter.isDescriptor())
        return dxil::nameOf(parameter.registers().resourceClass);
    return parameter.isTable() ? "table" : "constants";
}

struct ArgumentsJson {
    Json parameters = Json::array();
    Json betterOrder;
};

ArgumentsJson argumentsJson(const StateObject& state, const ListedRecord& record) {
    const Export& item = state.exports[record.owner];
    const std::span<const RootParameter> parameters = raytracing::parametersOf(state, item);
    ArgumentsJson json;
    for (size_t index = 0; index < parameters.size(); ++index)
        json.parameters += jsonObject({{"offset", record.layout.fields[index].offset},
                                       {"size", record.layout.fields[index].size},
                                       {"kind", kindKey(parameters[index])},
                                       {"hlsl", rootsig::toHlsl(parameters[index])},
                                       {"resources", record.arguments->resources[index]}});
    if (const auto& order = record.arguments->betterOrder)
        json.betterOrder = {{"parameters", order->positions}, {"stride", order->stride}, {"hlsl", order->hlsl}};
    return json;
}

Json recordJson(const StateObject& state, const ListedRecord& record, const ArgumentsJson& arguments) {
    const Export& item = state.exports[record.owner];
    const auto exportName = [&](size_t shader) { return state.exports[shader].name; };
    return jsonObject({{"export", item.name},
                       {"table", raytracing::nameOf(record.table)},
                       {"size", record.layout.size},
                       {"stride", record.layout.stride},
                       {"local_root_signature", associatedName(state, item, Role::LocalRootSignature)},
                       {"global_root_signature", associatedName(state, item, Role::GlobalRootSignature)},
                       {"parameters", arguments.parameters},
                       {"shaders", jsonArray(item.shaders, exportName), !item.shaders.empty()},
                       {"absent_shaders", item.absentShaders, !item.absentShaders.empty()},
                       {"unchecked", record.doubt, !record.doubt.empty()},
                       {"better_order", arguments.betterOrder, !arguments.betterOrder.is_null()}});
}

std::string indented(std::string_view lines) {
    std::string result;
    for (const llvm::StringRef line : llvm::split(lines, '\n'))
        result += "  " + line.str() + "\n";
    return result;
}

}  // namespace

Json rootSignatureJson(const RootSignature& signature) {
    return {{"version", nameOf(signature.version)}, {"flags", signature.flags}, {"text", rootsig::toHlsl(signature)}};
}

Json recordsJson(const StateObject& state, std::span<const ListedRecord> records) {
    std::map<const inspect::RecordArguments*, ArgumentsJson> arguments;
    return jsonArray(records, [&](const ListedRecord& record) {
        const auto [place, isNew] = arguments.try_emplace(record.arguments.get());
        if (isNew)
            place->second = argumentsJson(state, record);
        return recordJson(state, record, place->second);
    });
}

std::string recordText(const StateObject& state, const ListedRecord& record) {
    const Export& item = state.exports[record.owner];
    const raytracing::RecordLayout& layout = record.layout;
    const std::span<const RootParameter> parameters = raytracing::parametersOf(state, item);
    std::string result = text("  {} ({}): {}, stride {}", item.name, raytracing::kindOf(item),
                              counted(layout.size, "byte"), layout.stride);
    if (const raytracing::Subobject* signature = state.associated(item, Role::LocalRootSignature))
        result += ", from " + signature->name;
    result += raytracing::lacksGroup(item) ? ", in no hit group\n" : "\n";
    if (!record.doubt.empty())
        result += text("    {}\n", record.doubt);
    if (parameters.empty())
        return result;

    std::vector<Row> rows = {{"offset", "size", "argument", "feeds"},
                             {"0", std::to_string(layout.identifierBytes), "shader identifier", ""}};
    for (size_t index = 0; index < parameters.size(); ++index) {
        const raytracing::RecordField& field = layout.fields[index];
        if (field.paddingBefore != 0)
            rows.push_back({std::to_string(field.offset - field.paddingBefore), std::to_string(field.paddingBefore),
                            "padding", ""});
        rows.push_back({std::to_string(field.offset), std::to_string(field.size), parameters[index].label(),
                        llvm::join(record.arguments->resources[index], ", ")});
    }
    result += table(rows, 4);
    if (const auto& order = record.arguments->betterOrder)
        result += text("    This order needs a stride of only {}: {}\n", order->stride, order->hlsl);
    return result;
}

void addRecords(Json& json, const inspect::Inspection& inspection) {
    if (inspection.rootSignature)
        json["root_signature"] = rootSignatureJson(*inspection.rootSignature);
    if (!inspection.library)
        return;
    const StateObject& state = inspection.library->state;
    if (!state.subobjects.empty())
        json["subobjects"] = jsonArray(state.subobjects, subobjectJson);
    if (!state.exports.empty())
        json["records"] = recordsJson(state, inspection.library->records);
}

std::string recordsText(const inspect::Inspection& inspection) {
    if (const std::optional<RootSignature>& signature = inspection.rootSignature)
        return text("Root signature {}\n{}", nameOf(signature->version), indented(rootsig::toHlsl(*signature)));
    if (!inspection.library)
        return {};
    const StateObject& state = inspection.library->state;
    std::string result = state.subobjects.empty() ? "" : "Subobjects\n";
    for (const raytracing::Subobject& subobject : state.subobjects)
        result += indented(raytracing::toHlsl(subobject));
    if (!state.exports.empty())
        result += result.empty() ? "Shader records\n" : "\nShader records\n";
    for (const ListedRecord& record : inspection.library->records)
        result += recordText(state, record);
    if (state.subobjects.empty() && !state.exports.empty())
        result += "  The library has no subobjects; give --local-root-signature or --state-object for its arguments.\n";
    return result;
}

}  // namespace dxlens::report
