#pragma once

#include "core/pipeline/settings.h"
#include "core/pipeline/shader_facts.h"

// The groups of rules behind checkPipeline, one file each.
namespace dxlens::pipeline {

using Findings = std::vector<Finding>;

/// Adds the message ID, and the instruction and source line to blame.
Diagnostic diagnose(Finding finding, Shaders shaders);

/// The hashes, and the parts and the ViewID state that are derived from the module.
Findings checkContainer(const ShaderFacts& facts);

/// Whether the stages can form one pipeline at all.
Findings checkStageSet(Shaders shaders);
Findings checkPosition(Shaders shaders, const Settings& settings);

struct RootSource {
    std::string path;
    container::RootSignature signature;
};

/// Decodes a root signature and adds its own faults to `findings`; nothing if it is damaged.
std::optional<RootSource> loadRootSource(const std::string& path, Bytes bytes, Findings& findings);

/// A pipeline takes one root signature, and libraries one global and one local.
std::optional<Finding> checkRootCount(Shaders shaders, std::span<const RootSource> given);

/// For the shaders that are no library. Without a `given` root signature, those that they embed count.
Findings checkRootBindings(Shaders shaders, const Settings& settings, const RootSource* given);

/// For the libraries.
Findings checkStateObject(Shaders shaders, const Settings& settings, std::span<const RootSource> given);

/// The storage that the views need, stage by stage.
Findings checkViewInstancing(Shaders shaders, const Settings& settings);
Findings checkViewIdSlot(const dxil::Shader& shader);
std::vector<Diagnostic> findMissedDependencies(const ShaderFacts& facts);

}  // namespace dxlens::pipeline
