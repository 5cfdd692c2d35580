#include "core/report/records.h"

#include "core/raytracing/explain_records.h"
#include "core/report/json_builders.h"
#include "core/report/plain_text.h"
#include "core/rootsig/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <map>
#include <set>

namespace dxlens::report {
namespace {

using raytracing::BoundBy;
using raytracing::Export;
using raytracing::Feed;
using raytracing::Record;
using raytracing::Role;
using raytracing::StateObject;
using rootsig::RootParameter;
using rootsig::RootSignature;

Expected<std::optional<RootSignature>> embeddedRootSignature(const dxil::Shader& shader) {
    const std::optional<Bytes> part = shader.container.find("RTS0");
    if (!part)
        return std::nullopt;
    return within(shader.path + ": part RTS0", rootsig::readRootSignature(*part));
}

Json subobjectJson(const raytracing::Subobject& subobject) {
    const bool isRootSignature = subobject.isRootSignature();
    return jsonObject(
        {{"name", subobject.name},
         {"kind", raytracing::nameOf(subobject.kind)},
         {"hlsl", raytracing::toHlsl(subobject)},
         {"root_signature", isRootSignature ? rootSignatureJson(subobject.rootSignature) : Json(), isRootSignature}});
}

void addBoundBy(Json& json, std::span<const BoundBy> sources) {
    for (size_t index = 0; index < sources.size(); ++index)
        json["resources"][index]["bound_by"] =
            sources[index] == BoundBy::Unknown ? Json() : Json(raytracing::nameOf(sources[index]));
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

/// The parts of a record's JSON that only its local root signature and its resources decide.
struct ArgumentsJson {
    Json parameters = Json::array();
    Json betterOrder;
};

ArgumentsJson argumentsJson(const StateObject& state, const Record& record) {
    const Export& item = state.exports[record.owner];
    const std::vector<Feed> feeds = raytracing::feedsOf(state, item);
    const std::span<const RootParameter> parameters = raytracing::parametersOf(state, item);
    ArgumentsJson json;
    for (size_t index = 0; index < parameters.size(); ++index)
        json.parameters += jsonObject({{"offset", record.layout.fields[index].offset},
                                       {"size", record.layout.fields[index].size},
                                       {"kind", kindKey(parameters[index])},
                                       {"hlsl", rootsig::toHlsl(parameters[index])},
                                       {"resources", raytracing::namesFedBy(state, feeds, index)}});
    if (const auto order = raytracing::suggestOrder(parameters, record.layout.identifierBytes))
        json.betterOrder = {{"parameters", order->positions}, {"stride", order->stride}, {"hlsl", order->hlsl}};
    return json;
}

Json recordJson(const StateObject& state, const Record& record, const ArgumentsJson& arguments) {
    const Export& item = state.exports[record.owner];
    const auto exportName = [&](size_t shader) { return state.exports[shader].name; };
    const std::string doubt = raytracing::doubtAboutRecord(state, item);
    return jsonObject({{"export", item.name},
                       {"table", raytracing::nameOf(record.table)},
                       {"size", record.layout.size},
                       {"stride", record.layout.stride},
                       {"local_root_signature", associatedName(state, item, Role::LocalRootSignature)},
                       {"global_root_signature", associatedName(state, item, Role::GlobalRootSignature)},
                       {"parameters", arguments.parameters},
                       {"shaders", jsonArray(item.shaders, exportName), !item.shaders.empty()},
                       {"absent_shaders", item.absentShaders, !item.absentShaders.empty()},
                       {"unchecked", doubt, !doubt.empty()},
                       {"better_order", arguments.betterOrder, !arguments.betterOrder.is_null()}});
}

std::string indented(std::string_view lines) {
    std::string result;
    for (const llvm::StringRef line : llvm::split(lines, '\n'))
        result += "  " + line.str() + "\n";
    return result;
}

Explanation explainRootBinding(const dxil::Shader& shader, const dxil::Resource& resource,
                               const RootSignature& signature) {
    const std::optional<rootsig::BindingMatch> match =
        rootsig::findBinding(signature, rootsig::registersOf(resource), shader.stage);
    return {resource.displayName(),
            {{"Type", resource.shape.hlslName()}, {"Register", resource.binding()}},
            {match ? raytracing::whyBound(*match, resource, "the root signature")
                   : "The root signature does not have its register."}};
}

std::vector<Explanation> explainInLibrary(const StateObject& state, std::string_view name) {
    const auto layoutOf = [&](const Export& item) {
        return raytracing::layOutRecord(raytracing::parametersOf(state, item));
    };
    std::vector<Explanation> explanations;
    if (const Export* item = state.findExport(name)) {
        const raytracing::RecordLayout layout = layoutOf(*item);
        explanations.push_back(raytracing::explainRecord(state, *item, layout));
        for (size_t parameter = 0; parameter < layout.fields.size(); ++parameter)
            explanations.push_back(raytracing::explainField(state, *item, layout, parameter));
    }
    for (const Export& item : state.exports)
        if (item.groups.empty())
            for (const Feed& feed : raytracing::feedsOf(state, item))
                if (state.resource(feed.resource).displayName() == name)
                    explanations.push_back(raytracing::explainFeed(state, item, layoutOf(item), feed));
    return explanations;
}

}  // namespace

Json rootSignatureJson(const RootSignature& signature) {
    return {{"version", nameOf(signature.version)}, {"flags", signature.flags}, {"text", rootsig::toHlsl(signature)}};
}

std::vector<Record> listedRecords(const StateObject& state, const raytracing::ShaderTables* tables) {
    std::vector<Record> records = tables ? tables->records : raytracing::recordsOf(state);
    if (std::ranges::none_of(state.exports, &Export::isHitGroup))
        return records;
    std::set<size_t> placed;
    if (tables)
        for (const std::optional<size_t> entry : (*tables)[raytracing::TableKind::HitGroup].entries)
            if (entry)
                placed.insert(records[*entry].owner);
    std::erase_if(records, [&](const Record& record) {
        return raytracing::lacksGroup(state.exports[record.owner]) && !placed.contains(record.owner);
    });
    return records;
}

Json recordsJson(const StateObject& state, std::span<const Record> records) {
    // The hit groups of a large library are mostly alike.
    std::map<std::pair<const RootSignature*, std::vector<raytracing::ResourceRef>>, ArgumentsJson> arguments;
    return jsonArray(records, [&](const Record& record) {
        const Export& item = state.exports[record.owner];
        const auto [place, isNew] = arguments.try_emplace({state.localRootSignature(item), item.resources});
        if (isNew)
            place->second = argumentsJson(state, record);
        return recordJson(state, record, place->second);
    });
}

std::string recordText(const StateObject& state, const Record& record) {
    const Export& item = state.exports[record.owner];
    const raytracing::RecordLayout& layout = record.layout;
    const std::vector<Feed> feeds = raytracing::feedsOf(state, item);
    const std::span<const RootParameter> parameters = raytracing::parametersOf(state, item);
    std::string result = text("  {} ({}): {}, stride {}", item.name, raytracing::kindOf(item),
                              counted(layout.size, "byte"), layout.stride);
    if (const raytracing::Subobject* signature = state.associated(item, Role::LocalRootSignature))
        result += ", from " + signature->name;
    result += raytracing::lacksGroup(item) ? ", in no hit group\n" : "\n";
    if (const std::string doubt = raytracing::doubtAboutRecord(state, item); !doubt.empty())
        result += text("    {}\n", doubt);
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
                        llvm::join(raytracing::namesFedBy(state, feeds, index), ", ")});
    }
    result += table(rows, 4);
    if (const auto order = raytracing::suggestOrder(parameters, layout.identifierBytes))
        result += text("    This order needs a stride of only {}: {}\n", order->stride, order->hlsl);
    return result;
}

Error addRecords(Json& json, const dxil::Shader& shader, const raytracing::ApplicationState& application) {
    if (!shader.isLibrary()) {
        DXLENS_ASSIGN(const std::optional<RootSignature> signature, embeddedRootSignature(shader));
        addBoundBy(json, raytracing::boundBy(shader, signature.value_or(RootSignature())));
        if (signature)
            json["root_signature"] = rootSignatureJson(*signature);
        return Error::success();
    }
    DXLENS_ASSIGN(const StateObject state, raytracing::buildStateObject(shader, application));
    addBoundBy(json, raytracing::boundBy(state, 0));
    if (!state.subobjects.empty())
        json["subobjects"] = jsonArray(state.subobjects, subobjectJson);
    if (!state.exports.empty())
        json["records"] = recordsJson(state, listedRecords(state));
    return Error::success();
}

Expected<std::string> recordsText(const dxil::Shader& shader, const raytracing::ApplicationState& application) {
    if (!shader.isLibrary()) {
        DXLENS_ASSIGN(const std::optional<RootSignature> signature, embeddedRootSignature(shader));
        if (!signature)
            return std::string();
        return text("Root signature {}\n{}", nameOf(signature->version), indented(rootsig::toHlsl(*signature)));
    }
    DXLENS_ASSIGN(const StateObject state, raytracing::buildStateObject(shader, application));
    std::string result = state.subobjects.empty() ? "" : "Subobjects\n";
    for (const raytracing::Subobject& subobject : state.subobjects)
        result += indented(raytracing::toHlsl(subobject));
    if (!state.exports.empty())
        result += result.empty() ? "Shader records\n" : "\nShader records\n";
    for (const Record& record : listedRecords(state))
        result += recordText(state, record);
    if (state.subobjects.empty() && !state.exports.empty())
        result += "  The library has no subobjects; give --local-root-signature or --state-object for its arguments.\n";
    return result;
}

Expected<std::vector<Explanation>>
explainRecords(const dxil::Shader& shader, const raytracing::ApplicationState& application, std::string_view name) {
    if (shader.isLibrary()) {
        DXLENS_ASSIGN(const StateObject state, raytracing::buildStateObject(shader, application));
        return explainInLibrary(state, name);
    }
    DXLENS_ASSIGN(const std::optional<RootSignature> signature, embeddedRootSignature(shader));
    std::vector<Explanation> explanations;
    for (const dxil::Resource& resource : shader.resources)
        if (signature && resource.displayName() == name)
            explanations.push_back(explainRootBinding(shader, resource, *signature));
    return explanations;
}

}  // namespace dxlens::report
