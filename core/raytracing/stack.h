#pragma once

#include "core/raytracing/stack_frame.h"
#include "core/raytracing/state_object.h"
#include "core/support/explanation.h"

namespace dxlens::raytracing {

inline constexpr std::string_view kStackModelNote = "Intel's DXIL front end and driver are not public: the offsets of "
                                                    "arguments are its compiler's, but allocas, spills "
                                                    "and totals are estimates.";

struct ShaderStack {
    std::string name;
    dxil::Stage stage = dxil::Stage::RayGeneration;
    ArgumentPositions arguments;
    uint64_t payloadBytes = 0;    ///< of its own parameter, which for a callable shader is its data
    uint64_t attributeBytes = 0;  ///< of its own parameter, or the largest that it reports
    uint64_t scratchBytes = 0;    ///< in the allocas that stay out of the frame
    bool isTypeAssumed = false;   ///< a hit shader that is in no hit group
    /// One; or, for a shader in both kinds of hit group, the one for triangles and the procedural one.
    std::vector<StackFrame> frames;

    const StackFrame& largestFrame() const;
};

struct StackAnalysis {
    StackTarget target;
    std::vector<ShaderStack> shaders;
    uint32_t recursionDepth = 1;
    bool isDepthAssumed = true;  ///< there is no pipeline config
    /// The smallest RaytracingShaderConfig that all shaders and calls fit.
    uint64_t maxPayloadBytes = 0;
    uint64_t maxAttributeBytes = 0;
    std::vector<std::string> absentCode;  ///< the shaders and functions that are needed, and in no given library

    /// A sentence that says what the figures leave out; empty if nothing.
    std::string caveat() const;
};

StackAnalysis analyzeStack(const StateObject& state, const StackTarget& target = {});

/// One frame of the deepest call chain.
struct ChainLink {
    size_t shader = 0;   ///< in StackAnalysis::shaders
    uint32_t depth = 0;  ///< of the trace that runs it, from 1; 0 for ray generation and callables
    uint64_t startBytes = 0;
    uint64_t sizeBytes = 0;
};

/// D3D12's default pipeline stack size, as the frames that add up to it.
struct PipelineStack {
    std::vector<ChainLink> chain;
    uint64_t totalBytes = 0;
};
PipelineStack pipelineStack(std::span<const ShaderStack> shaders, uint32_t recursionDepth);

Explanation explainFrame(const ShaderStack& shader, const StackFrame& frame);
/// `site` is that of a spill, and null for any other entry.
Explanation explainFrameEntry(const ShaderStack& shader, const FrameEntry& entry, const SpillSite* site);
Explanation explainPipelineStack(const StackAnalysis& analysis, uint32_t recursionDepth);

}  // namespace dxlens::raytracing
