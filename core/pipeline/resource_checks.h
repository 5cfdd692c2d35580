#pragma once

#include "core/pipeline/checks.h"
#include "core/rootsig/rules.h"

// What root signatures owe to one resource, in a pipeline state and in a state object alike.
namespace dxlens::pipeline {

struct ResourceUse {
    const ShaderFacts& facts;
    size_t index;                              ///< in Shader::resources
    std::string user;                          ///< "the pixel shader", "hit group Glass"
    llvm::ArrayRef<ir::FunctionId> functions;  ///< that the user runs in this shader

    const dxil::Resource& resource() const { return facts.shader().resources[index]; }
};

struct RootView {
    const rootsig::RootSignature& signature;
    std::string name;  ///< "the root signature", "Locals"
    std::string path;
};

/// `match` is what findBinding gave for the resource.
Findings checkResource(const ResourceUse& use, const RootView& root, const std::optional<rootsig::BindingMatch>& match,
                       UncheckedList& unchecked);

/// For a resource without a register; nothing for any other.
std::optional<Finding> checkAssignment(const ResourceUse& use);

bool indexesHeaps(const dxil::Shader& shader);

/// Whether the root signature lets these functions index the descriptor heaps.
Findings checkHeapIndexing(const dxil::Shader& shader, llvm::ArrayRef<ir::FunctionId> functions, std::string_view user,
                           const RootView& root);

}  // namespace dxlens::pipeline
