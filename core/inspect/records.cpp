#include "core/inspect/records.h"

#include "core/raytracing/explain_records.h"

#include "core/rootsig/embedded.h"
#include <algorithm>
#include <map>
#include <set>

namespace dxlens::inspect {
namespace {

using raytracing::Export;
using raytracing::Feed;
using raytracing::Record;
using raytracing::StateObject;
using rootsig::RootSignature;

std::vector<Record> recordsWorthListing(const StateObject& state, const raytracing::ShaderTables* tables) {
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

RecordArguments argumentsOf(const StateObject& state, const Record& record) {
    const Export& item = state.exports[record.owner];
    const std::vector<Feed> feeds = raytracing::feedsOf(state, item);
    const std::span<const rootsig::RootParameter> parameters = raytracing::parametersOf(state, item);
    RecordArguments arguments = {.betterOrder = raytracing::suggestOrder(parameters, record.layout.identifierBytes)};
    for (size_t index = 0; index < parameters.size(); ++index)
        arguments.resources.push_back(raytracing::namesFedBy(state, feeds, index));
    return arguments;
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

std::vector<ListedRecord> listRecords(const StateObject& state, const raytracing::ShaderTables* tables) {
    using Likeness = std::pair<const RootSignature*, std::vector<raytracing::ResourceRef>>;
    std::map<Likeness, std::shared_ptr<const RecordArguments>> known;
    std::vector<ListedRecord> records;
    for (Record& record : recordsWorthListing(state, tables)) {
        const Export& item = state.exports[record.owner];
        std::shared_ptr<const RecordArguments>& arguments = known[{state.localRootSignature(item), item.resources}];
        if (!arguments)
            arguments = std::make_shared<const RecordArguments>(argumentsOf(state, record));
        records.push_back({std::move(record), arguments, raytracing::doubtAboutRecord(state, item)});
    }
    return records;
}

Expected<std::vector<Explanation>>
explainRecords(const dxil::Shader& shader, const raytracing::ApplicationState& application, std::string_view name) {
    if (shader.isLibrary()) {
        DXLENS_ASSIGN(const StateObject state, raytracing::buildStateObject(shader, application));
        return explainInLibrary(state, name);
    }
    DXLENS_ASSIGN(const std::optional<RootSignature> signature, rootsig::embeddedIn(shader));
    std::vector<Explanation> explanations;
    for (const dxil::Resource& resource : shader.resources)
        if (signature && resource.displayName() == name)
            explanations.push_back(explainRootBinding(shader, resource, *signature));
    return explanations;
}

}  // namespace dxlens::inspect
