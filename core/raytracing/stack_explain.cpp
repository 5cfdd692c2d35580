#include "core/raytracing/stack.h"

namespace dxlens::raytracing {
namespace {

std::string whyArgument(const FrameEntry& entry) {
    if (entry.name == "Payload")
        return "The caller stores only the address of the payload or callable data here. The data itself stays in the "
               "caller's frame, so forwarding it takes no new space. With 32-bit stack pointers the upper half is "
               "padding.";
    if (entry.name == "HitKind")
        return "Every shader of a procedural hit group has this field, used or not. All shaders of one ray share a "
               "frame start, which is how ReportHit's value reaches the closest-hit shader.";
    return "ReportHit stores the attributes here, with no alignment. An intersection shader has room for the largest "
           "that it reports, and a hit shader for its own if it uses them.";
}

std::string whyEntry(const FrameEntry& entry, const SpillSite* site) {
    switch (entry.kind) {
    case FrameEntryKind::ReturnIp:
        return "TraceRay and CallShader end the caller's code. This field names the continuation that resumes it.";
    case FrameEntryKind::Argument: return whyArgument(entry);
    case FrameEntryKind::Alloca:
        return "A variable stays in the frame if a call receives it or if it is used after one; the others go to "
               "scratch memory, where the driver offers it. They are laid out like a struct, the most aligned first.";
    case FrameEntryKind::Spill: break;
    }
    return text("{} is needed after this {}, which keeps no registers and overwrites the hardware's ray and hit "
                "records. The spills of all calls share one area, so only the largest set counts.",
                entry.label, site ? site->callee : "call");
}

}  // namespace

Explanation explainFrame(const ShaderStack& shader, const StackFrame& frame) {
    Explanation explanation{
        text("{}: a frame of {}", shader.name, counted(frame.sizeBytes, "byte")),
        {{"Stage", std::string(nameOf(shader.stage))},
         {"Arguments", counted(frame.argumentBytes, "byte")},
         {"Allocas", counted(frame.allocaBytes, "byte")},
         {"Spills", text("{}, over {}", counted(frame.spillBytes, "byte"), counted(frame.sites.size(), "call"))},
         {"In scratch memory", counted(shader.scratchBytes, "byte")}}};
    if (const auto position = shader.arguments.payload)
        explanation.facts.push_back({shader.stage == dxil::Stage::Callable ? "Callable data" : "Payload",
                                     text("{}, parameter {}", counted(shader.payloadBytes, "byte"), *position)});
    if (const auto position = shader.arguments.attributes) {
        explanation.facts.push_back(
            {"Attributes", text("{}, parameter {}", counted(shader.attributeBytes, "byte"), *position)});
        explanation.facts.push_back({"Hit group", text("{}{}", frame.isProcedural ? "procedural" : "triangles",
                                                       shader.isTypeAssumed ? " (assumed)" : "")});
    }
    if (shader.stage == dxil::Stage::AnyHit && frame.isProcedural)
        explanation.reasons.emplace_back("A procedural any-hit shader is inlined into its intersection shader, so it "
                                         "has no frame of its own.");
    else
        explanation.reasons.push_back(text("{} + {} + {} is rounded up to a multiple of {}.", frame.argumentBytes,
                                           frame.allocaBytes, frame.spillBytes, kFrameAlignment));
    if (shader.isTypeAssumed)
        explanation.reasons.emplace_back("No hit group names this shader, so its type is taken from its attributes: "
                                         "two floats mean triangles.");
    explanation.reasons.emplace_back(kStackModelNote);
    return explanation;
}

Explanation explainFrameEntry(const ShaderStack& shader, const FrameEntry& entry, const SpillSite* site) {
    Explanation explanation{text("{} of {}", entry.label, shader.name),
                            {{"Offset", std::to_string(entry.offset)},
                             {"Size", counted(entry.size, "byte")},
                             {"Type", entry.type},
                             {"In IGC's log", text("{} {}", nameOf(entry.kind), entry.name)}},
                            {whyEntry(entry, site)}};
    if (site) {
        explanation.facts.push_back({"Lives across", site->callee});
        explanation.facts.push_back({"Resumes in", site->continuation});
    }
    return explanation;
}

Explanation explainPipelineStack(const StackAnalysis& analysis, uint32_t recursionDepth) {
    const PipelineStack stack = pipelineStack(analysis.shaders, recursionDepth);
    const bool isAssumed = analysis.isDepthAssumed && recursionDepth == analysis.recursionDepth;
    Explanation explanation{
        text("A pipeline stack of {}", counted(stack.totalBytes, "byte")),
        {{"Recursion depth", text("{}{}", recursionDepth, isAssumed ? " (assumed)" : "")},
         {"Smallest shader config",
          text("payload {}, attributes {}", analysis.maxPayloadBytes, analysis.maxAttributeBytes)}},
        {"D3D12's default takes the largest frame of each kind: ray generation, a closest-hit or miss shader for each "
         "level of recursion, and two callables. At the last level an intersection and an any-hit shader count instead "
         "if they are larger together. Callables nested more than two deep can exceed it.",
         "Each ray also has hardware records, which lie outside the frames and do not grow with recursion."}};
    for (const HardwareRecord& record : hardwareRecords())
        explanation.reasons.push_back(
            text("{}, {}: {}.", record.name, counted(record.sizeBytes, "byte"), record.fields));
    explanation.reasons.emplace_back(kStackModelNote);
    return explanation;
}

}  // namespace dxlens::raytracing
