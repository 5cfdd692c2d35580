#pragma once

#include "core/inspect/constant_buffers.h"
#include "core/inspect/records.h"
#include "core/raytracing/stack.h"
#include "core/signature/analysis.h"
#include "core/signature/llvm_emit.h"
#include "core/urb/chain.h"
#include "core/viewid/misses.h"
#include "core/viewid/storage.h"

namespace dxlens::inspect {

/// Of an entry point in the IR of LLVM's DirectX back end.
struct LlvmForm {
    std::optional<Finding> brokenRule;
    std::optional<signature::Emitted> emitted;  ///< if it has a record
};

/// What the outputs depend on, by the code.
struct Dependencies {
    viewid::State dxc;
    viewid::State sound;
    std::vector<viewid::Miss> misses;
    std::vector<viewid::Storage> storage;  ///< of this stage alone
};

/// An analysis that does not apply is left empty.
struct EntryInspection {
    const dxil::EntryPoint* entry = nullptr;
    std::optional<std::array<signature::SignatureAnalysis, 3>> signatures;
    std::optional<LlvmForm> llvmForm;
    std::optional<std::vector<uint32_t>> conservativeState;
    std::optional<Dependencies> dependencies;
    std::optional<urb::Chain> urb;
};

struct LibraryInspection {
    raytracing::StateObject state;
    std::vector<ListedRecord> records;
    raytracing::StackAnalysis stack;
    uint64_t pipelineStackBytes = 0;
};

/// Every analysis of one shader, which must outlive this.
struct Inspection {
    const dxil::Shader* shader = nullptr;
    std::vector<EntryInspection> entries;
    std::vector<BufferLayout> constantBuffers;
    std::vector<raytracing::BoundBy> boundBy;  ///< for each resource
    std::optional<rootsig::RootSignature> rootSignature;
    std::optional<LibraryInspection> library;
    std::vector<MemoryLayout> layouts;
};

/// Fails only on a damaged part, or on subobjects that cannot be used.
Expected<Inspection> inspectShader(const dxil::Shader& shader, const raytracing::ApplicationState& application = {});

}  // namespace dxlens::inspect
