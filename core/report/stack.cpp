#include "core/raytracing/stack.h"

#include "core/report/plain_text.h"
#include "core/report/sections.h"

#include <nlohmann/json.hpp>

namespace dxlens::report {
namespace {

using raytracing::FrameEntry;
using raytracing::FrameEntryKind;
using raytracing::ShaderStack;
using raytracing::SpillSite;
using raytracing::StackAnalysis;
using raytracing::StackFrame;

Expected<StackAnalysis> stackOf(const dxil::Shader& shader, const LibraryInputs& inputs) {
    if (!shader.isLibrary())
        return StackAnalysis{};
    DXLENS_ASSIGN(const raytracing::ApplicationState application,
                  raytracing::loadApplicationState(inputs.stateObjectFile, inputs.localRootSignatureFile));
    DXLENS_ASSIGN(const raytracing::StateObject state, raytracing::buildStateObject(shader, application));
    return analyzeStack(state);
}

Json entriesJson(const std::vector<FrameEntry>& entries) {
    Json list = Json::array();
    for (const FrameEntry& entry : entries)
        list.push_back({{"kind", nameOf(entry.kind)},
                        {"name", entry.name},
                        {"label", entry.label},
                        {"type", entry.type},
                        {"offset", entry.offset},
                        {"size", entry.size}});
    return list;
}

Json frameJson(const StackFrame& frame) {
    Json unions = Json::array();
    for (const SpillSite& site : frame.sites)
        unions.push_back(
            {{"continuation", site.continuation}, {"call", site.callee}, {"entries", entriesJson(site.spills)}});
    return {{"procedural", frame.isProcedural},      {"bytes", frame.sizeBytes},
            {"argument_bytes", frame.argumentBytes}, {"alloca_bytes", frame.allocaBytes},
            {"spill_bytes", frame.spillBytes},       {"entries", entriesJson(frame.entries)},
            {"spill_unions", std::move(unions)}};
}

Json shaderJson(const ShaderStack& shader) {
    Json json = {{"export", shader.name},
                 {"stage", nameOf(shader.stage)},
                 {"payload_bytes", shader.payloadBytes},
                 {"attribute_bytes", shader.attributeBytes},
                 {"frame_bytes", shader.largestFrame().sizeBytes},
                 {"scratch_bytes", shader.scratchBytes},
                 {"hit_group_assumed", shader.isTypeAssumed}};
    if (shader.arguments.payload)
        json["payload_argument"] = *shader.arguments.payload;
    if (shader.arguments.attributes)
        json["attribute_argument"] = *shader.arguments.attributes;
    for (const StackFrame& frame : shader.frames)
        json["frames"].push_back(frameJson(frame));
    return json;
}

std::string frameText(const ShaderStack& shader, const StackFrame& frame) {
    std::vector<Row> rows;
    const auto add = [&](const FrameEntry& entry, std::string note) {
        rows.push_back({std::to_string(entry.offset), counted(entry.size, "byte"), entry.label, std::move(note)});
    };
    for (const FrameEntry& entry : frame.entries)
        add(entry, entry.kind == FrameEntryKind::Alloca ? "alloca" : "argument");
    for (size_t site = 0; site < frame.sites.size(); ++site)
        for (const FrameEntry& spill : frame.sites[site].spills)
            add(spill, text("spilled across call {}, {}", site + 1, frame.sites[site].callee));
    const std::string_view type = !shader.arguments.attributes ? ""
                                  : frame.isProcedural         ? ", procedural"
                                                               : ", triangles";
    return text("  {} ({}{}{}): {} bytes\n{}", shader.name, nameOf(shader.stage), type,
                shader.isTypeAssumed ? " assumed" : "", frame.sizeBytes, table(rows, 4));
}

}  // namespace

Error addStack(Json& json, const dxil::Shader& shader, const LibraryInputs& inputs) {
    DXLENS_ASSIGN(const StackAnalysis analysis, stackOf(shader, inputs));
    if (analysis.shaders.empty())
        return Error::success();
    Json& shaders = json["stack"];
    for (const ShaderStack& one : analysis.shaders)
        shaders.push_back(shaderJson(one));
    json["pipeline_stack_bytes"] = pipelineStack(analysis.shaders, analysis.recursionDepth).totalBytes;
    json["pipeline_stack"] = {{"is_model", true},
                              {"recursion_depth", analysis.recursionDepth},
                              {"recursion_depth_assumed", analysis.isDepthAssumed},
                              {"smallest_payload_bytes", analysis.maxPayloadBytes},
                              {"smallest_attribute_bytes", analysis.maxAttributeBytes}};
    return Error::success();
}

Expected<std::string> stackText(const dxil::Shader& shader, const LibraryInputs& inputs) {
    DXLENS_ASSIGN(const StackAnalysis analysis, stackOf(shader, inputs));
    if (analysis.shaders.empty())
        return std::string();
    std::string report = "Stack frames (estimated with a model of Intel's compiler)\n";
    for (const ShaderStack& one : analysis.shaders)
        for (const StackFrame& frame : one.frames)
            report += frameText(one, frame);
    return report + text("  pipeline: {} bytes at {} recursion depth of {}\n"
                         "  smallest shader config: payload {}, attributes {}\n",
                         pipelineStack(analysis.shaders, analysis.recursionDepth).totalBytes,
                         analysis.isDepthAssumed ? "an assumed" : "a", analysis.recursionDepth,
                         analysis.maxPayloadBytes, analysis.maxAttributeBytes);
}

}  // namespace dxlens::report
