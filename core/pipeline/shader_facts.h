#pragma once

#include "core/dxil/constant_buffers.h"
#include "core/pipeline/constant_reads.h"
#include "core/pipeline/diagnostic.h"
#include "core/rootsig/root_signature.h"
#include "core/viewid/state.h"

#include <memory>
#include <span>

namespace dxlens::pipeline {

/// What checks need to know about one shader, whatever its pipeline. Each fact is worked out when it is first asked
/// for, and any number of threads may ask.
class ShaderFacts {
public:
    explicit ShaderFacts(dxil::ShaderPtr shader);
    ShaderFacts(const ShaderFacts&) = delete;
    ShaderFacts& operator=(const ShaderFacts&) = delete;
    ~ShaderFacts();

    const dxil::ShaderPtr& pointer() const { return shader_; }
    const dxil::Shader& shader() const { return *shader_; }

    /// The faults that it has by itself: in its signatures, its container and its hashes.
    const std::vector<Finding>& ownFindings() const;
    /// DXC's state; without dependencies if there is no code to analyze.
    const viewid::State& viewIdState() const;
    /// A warning for each dependency that DXC's state lacks.
    const std::vector<Diagnostic>& missedDependencies() const;
    const ConstantReads& constantReads() const;

    /// Those of a constant buffer, in order; none if the shader has lost its reflection.
    std::vector<std::string> variablesOf(size_t resource) const;
    /// The member of a constant buffer at a byte offset; empty if the shader has lost its reflection.
    std::string memberAt(size_t resource, uint64_t offset) const;
    /// From its own debug information, or from a PDB beside it.
    const dxil::SourceMap& sources() const;
    /// An instruction that accesses a semantic, uses a resource or starts an export of this name; else none.
    ir::ValueId instructionFor(std::string_view subject) const;

private:
    struct Cache;

    const dxil::ConstantBuffer* bufferOf(size_t resource) const;

    dxil::ShaderPtr shader_;
    std::unique_ptr<Cache> cache_;
};

/// The shaders of one pipeline, in the order in which they run.
using Shaders = std::span<const ShaderFacts* const>;

}  // namespace dxlens::pipeline
