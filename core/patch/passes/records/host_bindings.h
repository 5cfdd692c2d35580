#pragma once

#include "core/patch/passes/records/patch_records.h"

// The resources that patched code reads and the host binds.
namespace dxlens::patch {

constexpr bool isReservedSpace(uint32_t space) {
    return space >= kTableSpace && space <= kTableSpace + kMaxViewsPerClass;
}

/// The heap views of all the libraries of one call.
class HeapViews {
public:
    /// Starts from the caller's views and from those of libraries that were patched before. Fails if these disagree, or
    /// if a library has a resource of its own in a reserved space.
    static Expected<HeapViews> gather(std::span<const HeapView> given, std::span<const dxil::Shader> shaders);

    /// Adds it if it is new.
    Expected<HeapView> viewFor(const dxil::ResourceShape& shape);
    const std::vector<HeapView>& all() const { return views_; }

private:
    Error adopt(uint32_t space, const dxil::ResourceShape& shape);

    std::vector<HeapView> views_;
};

// These give a position in Shader::resources, which holds until the next one is declared. They reuse what is there.
size_t declareTable(dxil::Shader& library, raytracing::TableKind table);
size_t declareDispatchConstants(dxil::Shader& library);
/// `objectType` is that of one element; none takes the usual one for the shape.
size_t declareView(dxil::Shader& library, const HeapView& view, ir::TypeId objectType);

Expected<ir::FunctionId> declareRecordOffset(ir::Module& module);

/// The resources in reserved spaces that these libraries declare, each once, by space and register.
std::vector<const dxil::Resource*> hostResources(std::span<const dxil::Shader> shaders);
/// What the host must supply for these libraries, each thing once.
std::vector<HostRequirement> requirementsOf(std::span<const dxil::Shader> shaders, const RecordPatchOptions& options);
/// The tables that these libraries declare.
std::vector<raytracing::TableKind> declaredTables(std::span<const dxil::Shader> shaders);

}  // namespace dxlens::patch
