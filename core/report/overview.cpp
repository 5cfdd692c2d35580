#include "core/report/overview.h"

#include "core/container/small_parts.h"
#include "core/report/plain_text.h"
#include "core/support/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

void addTessellation(Json& state, const dxil::EntryPoint& entry) {
    const dxil::TessellationState& tessellation = entry.tessellation;
    state["domain"] = nameOf(tessellation.domain);
    state["input_control_points"] = tessellation.inputControlPoints;
    if (entry.stage != dxil::Stage::Hull)
        return;
    state["output_control_points"] = tessellation.outputControlPoints;
    state["partitioning"] = nameOf(tessellation.partitioning);
    state["output_topology"] = nameOf(tessellation.output);
    state["max_factor"] = tessellation.maxFactor;
}

Json stageStateJson(const dxil::EntryPoint& entry) {
    Json state = Json::object();
    if (entry.stage == dxil::Stage::Hull || entry.stage == dxil::Stage::Domain) {
        addTessellation(state, entry);
    } else if (entry.stage == dxil::Stage::Geometry) {
        state["input_vertices"] = vertexCount(entry.geometry.input);
        state["output_topology"] = nameOf(entry.geometry.topology);
        state["max_vertices"] = entry.geometry.maxVertices;
        state["instances"] = entry.geometry.instances;
    } else if (entry.stage == dxil::Stage::Mesh) {
        state["output_topology"] = nameOf(entry.mesh.topology);
        state["max_vertices"] = entry.mesh.maxVertices;
        state["max_primitives"] = entry.mesh.maxPrimitives;
    }
    const auto addUnlessZero = [&](const char* key, uint32_t number) {
        if (number > 0)
            state[key] = number;
    };
    addUnlessZero("payload_bytes", entry.payloadBytes);
    addUnlessZero("attribute_bytes", entry.attributeBytes);
    addUnlessZero("wave_size", entry.waveSize.min);
    addUnlessZero("max_wave_size", entry.waveSize.max);
    addUnlessZero("preferred_wave_size", entry.waveSize.preferred);
    return state;
}

std::vector<std::string> requiredFeatures(const container::Container& container) {
    return container::featureNames(container::readFeatures(container).value_or(0));
}

/// A part's name may be any four bytes.
std::string printableName(const container::Part& part) {
    std::string name = part.name;
    std::ranges::replace_if(name, [](char letter) { return !llvm::isPrint(letter); }, '?');
    return name;
}

}  // namespace

void addStageState(Json& json, const dxil::EntryPoint& entry) {
    if (entry.threads[0] > 0)
        json["threads"] = entry.threads;
    if (Json state = stageStateJson(entry); !state.empty())
        json["stage_state"] = std::move(state);
}

std::string stageStateText(const dxil::EntryPoint& entry) {
    std::vector<std::string> items;
    if (entry.threads[0] > 0)
        items.push_back(text("threads {}x{}x{}", entry.threads[0], entry.threads[1], entry.threads[2]));
    const Json state = stageStateJson(entry);
    for (const auto& item : state.items()) {
        std::string label = item.key();
        std::ranges::replace(label, '_', ' ');
        items.push_back(label + ' ' +
                        (item.value().is_string() ? item.value().get<std::string>() : item.value().dump()));
    }
    return llvm::join(items, ", ");
}

void addContainer(Json& json, const container::Container& container) {
    if (container.parts.empty())
        return;
    json["required_features"] = requiredFeatures(container);
    Json parts = Json::array();
    for (const container::Part& part : container.parts)
        parts.push_back({{"name", printableName(part)}, {"offset", part.offset}, {"bytes", part.size}});
    json["parts"] = std::move(parts);
}

std::string featuresText(const container::Container& container) {
    std::vector<Row> rows;
    for (const std::string& feature : requiredFeatures(container))
        rows.push_back({feature});
    return rows.empty() ? "" : "Required features\n" + table(rows);
}

std::string partsText(const container::Container& container) {
    std::vector<Row> rows;
    for (const container::Part& part : container.parts)
        rows.push_back(
            {printableName(part), counted(part.size, "byte"), std::string(container::describePart(part.name))});
    return rows.empty() ? "" : "Container parts\n" + table(rows);
}

}  // namespace dxlens::report
