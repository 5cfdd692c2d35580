#pragma once

#include "core/container/runtime_data.h"
#include "core/dxil/shader.h"

// The builders behind `derivedParts`, and what they share.
namespace dxlens::dxil {

ByteBuffer buildSignaturePart(const Shader& shader, SignatureKind kind);
ByteBuffer buildPipelineState(const Shader& shader);
ByteBuffer buildRuntimeData(const Shader& shader, std::span<const container::Subobject> subobjects);

/// CBVs, samplers, SRVs, then UAVs.
std::vector<const Resource*> resourcesInPartOrder(const Shader& shader);
/// The last register of its range.
uint32_t upperBoundOf(const Resource& resource);

bool writesDepth(const EntryPoint& entry);
bool runsPerSample(const EntryPoint& entry);

struct GroupSharedVariable {
    ir::ValueId global;
    uint32_t bytes = 0;
};
std::vector<GroupSharedVariable> groupSharedVariables(const ir::Module& module);

}  // namespace dxlens::dxil
