#pragma once

#include "core/raytracing/shader_tables.h"
#include "core/scenario/scenario.h"
#include "core/scenario/stages.h"

// Whether a scenario fits its shaders. What D3D12 would refuse or leave undefined is an error before anything runs.
namespace dxlens::scenario {

/// That of the shader's container; empty if it has none.
Expected<rootsig::RootSignature> embeddedRootSignature(const dxil::Shader& shader);

/// Null if the signature has none for a resource.
const rootsig::StaticSampler* staticSamplerFor(const rootsig::RootSignature* signature, const dxil::Resource& resource);

/// The registers of `resource` that the scenario binds, in order.
std::vector<std::pair<Register, View>> bindingsOf(const Scenario& scenario, const dxil::Resource& resource);

/// One for each element of `resource` up to the last of those `bindings`, with holes between. Fails if they and the
/// `earlier` descriptors of a run are too many.
Expected<std::vector<View>> viewsOf(std::span<const std::pair<Register, View>> bindings, const dxil::Resource& resource,
                                    size_t earlier);

/// The resources that a compute or graphics stage uses.
Error checkBindings(const Scenario& scenario, StageCode stage);
/// `stages` are those of a whole pipeline, with its stand-ins.
Error checkDraw(const Draw& draw, std::span<const StageCode> stages);

/// The records, their arguments, the resources of their shaders, and every record index that is known beforehand.
/// Gives the tables in D3D12's layout, and adds to `notes` what is suspect or cannot be checked.
Expected<raytracing::ShaderTables> checkTrace(const Scenario& scenario, const raytracing::StateObject& state,
                                              std::vector<std::string>& notes);

/// The shaders of a hit group, or any other export itself.
std::vector<const raytracing::Export*> shadersOf(const raytracing::StateObject& state, const raytracing::Export& item);

}  // namespace dxlens::scenario
