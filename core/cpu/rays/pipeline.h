#pragma once

#include "core/cpu/launch.h"

namespace dxlens::cpu::rays {

/// Which argument of its record gives a resource.
struct LocalSource {
    size_t parameter = 0;
    uint64_t descriptor = 0;  ///< of the resource's first element, within a table
};

struct RayShader {
    const Code* code = nullptr;
    size_t index = 0;  ///< among the pipeline's
    llvm::DenseMap<const dxil::Resource*, LocalSource> locals;
};

/// A shader record. Its shaders are null where it has none.
struct ShaderRecord {
    scenario::RecordId id;
    std::string_view name;              ///< empty for a null identifier
    const RayShader* shader = nullptr;  ///< of a hit group, the closest-hit shader
    const RayShader* anyHit = nullptr;
    const RayShader* intersection = nullptr;
    uint32_t offset = 0;                     ///< in its table, in bytes
    std::vector<DescriptorRange> arguments;  ///< a descriptor table runs to the end of its heap
    /// The words after the identifier; nothing for those of addresses, handles and padding.
    std::vector<std::optional<uint32_t>> constants;
};

/// The decoded shaders and the shader tables of one DispatchRays. It points into the launch and its program.
class Pipeline {
public:
    static Expected<Pipeline> build(Launch& launch, const scenario::Trace& work);

    /// Null past the end of the table.
    const ShaderRecord* find(raytracing::TableKind table, uint32_t index) const;
    size_t sizeOf(raytracing::TableKind table) const { return tables_[static_cast<size_t>(table)].size(); }
    size_t shaderCount() const { return shaders_.size(); }
    /// How many rays may be in flight, each traced by a shader of the one before.
    uint32_t maxDepth() const { return maxDepth_; }
    uint32_t flags() const { return flags_; }

private:
    class Builder;

    std::vector<std::unique_ptr<RayShader>> shaders_;
    std::array<std::vector<ShaderRecord>, raytracing::kTableKinds.size()> tables_;
    std::array<bool, raytracing::kTableKinds.size()> hasStride_{};
    uint32_t maxDepth_ = 31;  ///< the most that a pipeline config may declare
    uint32_t flags_ = 0;
};

}  // namespace dxlens::cpu::rays
