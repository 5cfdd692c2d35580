#include "core/raytracing/stack.h"

#include "core/report/json_builders.h"
#include "core/report/plain_text.h"
#include "core/report/sections.h"

namespace dxlens::report {
namespace {

using raytracing::FrameEntry;
using raytracing::FrameEntryKind;
using raytracing::ShaderStack;
using raytracing::SpillSite;
using raytracing::StackAnalysis;
using raytracing::StackFrame;

Json frameEntryJson(const FrameEntry& entry) {
    return jsonObject({{"kind", nameOf(entry.kind)},
                       {"name", entry.name},
                       {"label", entry.label},
                       {"type", entry.type},
                       {"offset", entry.offset},
                       {"size", entry.size}});
}

Json spillSiteJson(const SpillSite& site) {
    return jsonObject({{"continuation", site.continuation},
                       {"call", site.callee},
                       {"entries", jsonArray(site.spills, frameEntryJson)}});
}

Json frameJson(const StackFrame& frame) {
    return jsonObject({{"procedural", frame.isProcedural},
                       {"bytes", frame.sizeBytes},
                       {"argument_bytes", frame.argumentBytes},
                       {"alloca_bytes", frame.allocaBytes},
                       {"spill_bytes", frame.spillBytes},
                       {"entries", jsonArray(frame.entries, frameEntryJson)},
                       {"spill_unions", jsonArray(frame.sites, spillSiteJson)}});
}

Json shaderJson(const ShaderStack& shader) {
    const auto& [payload, attributes] = shader.arguments;
    return jsonObject({{"export", shader.name},
                       {"stage", nameOf(shader.stage)},
                       {"payload_bytes", shader.payloadBytes},
                       {"attribute_bytes", shader.attributeBytes},
                       {"frame_bytes", shader.largestFrame().sizeBytes},
                       {"scratch_bytes", shader.scratchBytes},
                       {"hit_group_assumed", shader.isTypeAssumed},
                       {"payload_argument", payload.value_or(0), payload.has_value()},
                       {"attribute_argument", attributes.value_or(0), attributes.has_value()},
                       {"frames", jsonArray(shader.frames, frameJson)}});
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

void addStack(Json& json, const inspect::Inspection& inspection) {
    if (!inspection.library || inspection.library->stack.shaders.empty())
        return;
    const StackAnalysis& analysis = inspection.library->stack;
    json["stack"] = jsonArray(analysis.shaders, shaderJson);
    json["pipeline_stack_bytes"] = inspection.library->pipelineStackBytes;
    json["pipeline_stack"] = {{"is_model", true},
                              {"recursion_depth", analysis.recursionDepth},
                              {"recursion_depth_assumed", analysis.isDepthAssumed},
                              {"smallest_payload_bytes", analysis.maxPayloadBytes},
                              {"smallest_attribute_bytes", analysis.maxAttributeBytes},
                              {"absent_code", analysis.absentCode}};
}

std::string stackText(const inspect::Inspection& inspection) {
    if (!inspection.library || inspection.library->stack.shaders.empty())
        return {};
    const StackAnalysis& analysis = inspection.library->stack;
    std::string report = "Stack frames (estimated with a model of Intel's compiler)\n";
    for (const ShaderStack& one : analysis.shaders)
        for (const StackFrame& frame : one.frames)
            report += frameText(one, frame);
    if (!analysis.absentCode.empty())
        report += text("  {}\n", analysis.caveat());
    return report + text("  pipeline: {} bytes at {} recursion depth of {}\n"
                         "  smallest shader config: payload {}, attributes {}\n",
                         inspection.library->pipelineStackBytes, analysis.isDepthAssumed ? "an assumed" : "a",
                         analysis.recursionDepth, analysis.maxPayloadBytes, analysis.maxAttributeBytes);
}

}  // namespace dxlens::report
