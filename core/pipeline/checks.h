#pragma once

#include "core/pipeline/settings.h"
#include "core/pipeline/shader_facts.h"

// The groups of rules behind judgePipeline, one file each.
namespace dxlens::pipeline {

using Findings = std::vector<Finding>;

/// Adds the message ID, and the instruction and source line to blame.
Diagnostic diagnose(Finding finding, Shaders shaders);

/// The hash of a shader's or a root signature's container.
std::optional<Finding> checkSigning(const std::string& path, container::HashStatus hash);
/// The hashes, and the parts and the ViewID state that are derived from the module.
Findings checkContainer(const ShaderFacts& facts);

/// The calls that do not fit their opcodes.
Findings checkInstructions(const dxil::Shader& shader);

/// What the shader's form, its hash and its needs leave open, whatever its pipeline.
void noteOwnLimits(const dxil::Shader& shader, UncheckedList& unchecked);
/// The stages and the fixed-function state that are not given. `areLinked` is whether the stages form a pipeline.
void noteAbsentState(Shaders shaders, const Settings& settings, bool areLinked, UncheckedList& unchecked);

/// The first of that stage, or null.
const dxil::Shader* findStage(Shaders shaders, dxil::Stage stage);
/// Whether the stages can form one pipeline at all.
Findings checkStageSet(Shaders shaders);
Findings checkPosition(Shaders shaders, const Settings& settings);

/// The topology, the targets and the shader model, as far as they are given. The stages must form a pipeline.
Findings checkFixedState(Shaders shaders, const FixedState& state);
/// What a pipeline that is said to be complete lacks, but for its libraries.
Findings checkCompleteness(Shaders shaders, const Settings& settings);

/// An index that may differ between lanes, without NonUniformResourceIndex.
Findings checkIndexUniformity(const dxil::Shader& shader);
/// A shader that has no effect.
Findings checkEffects(const dxil::Shader& shader);

struct RootSource {
    std::string path;
    rootsig::RootSignature signature;
};

/// Decodes a root signature and adds its own faults to `findings`; nothing if it is damaged.
std::optional<RootSource> loadRootSource(const std::string& path, Bytes bytes, Findings& findings);

/// A pipeline takes one root signature, and libraries one global and one local.
std::optional<Finding> checkRootCount(Shaders shaders, std::span<const RootSource> given);

/// For the shaders that are no library. Without a `given` root signature, those that they embed count.
Findings checkRootBindings(Shaders shaders, const Settings& settings, const RootSource* given,
                           UncheckedList& unchecked);

/// For the libraries.
Findings checkStateObject(Shaders shaders, const Settings& settings, std::span<const RootSource> given,
                          UncheckedList& unchecked);

/// The storage that the views need, stage by stage.
Findings checkViewInstancing(Shaders shaders, const Settings& settings);
Findings checkViewIdSlot(const dxil::Shader& shader);
std::vector<Diagnostic> findMissedDependencies(const ShaderFacts& facts);

}  // namespace dxlens::pipeline
