#pragma once

#include "core/raytracing/shader_tables.h"
#include "core/support/explanation.h"

// Why records and tables are as they are, for the inspector and `dxlens explain`.
namespace dxlens::raytracing {

/// "local parameter 1, descriptor 2", "global static sampler 0" or "not bound".
std::string sourceLabel(const StateObject& state, const Feed& feed);
/// One or two sentences on how well a binding of the root signature called `signature` fits a resource.
std::string whyBound(const rootsig::BindingMatch& match, const dxil::Resource& resource, std::string_view signature);

/// `layout` is the export's own; a shader in a hit group has that of its group.
Explanation explainRecord(const StateObject& state, const Export& item, const RecordLayout& layout);
Explanation explainIdentifier(const Export& item, const RecordLayout& layout);
Explanation explainField(const StateObject& state, const Export& item, const RecordLayout& layout, size_t parameter);
/// The padding in front of a parameter; one past the last stands for that which fills the stride.
Explanation explainPadding(const StateObject& state, const Export& item, const RecordLayout& layout, size_t parameter);
Explanation explainRange(const rootsig::RootParameter& table, size_t range);
Explanation explainFeed(const StateObject& state, const Export& item, const RecordLayout& layout, const Feed& feed);

/// Why a parameter does not start at the offset that a student gives; empty if it does.
std::string objectionToOffset(std::span<const rootsig::RootParameter> parameters, const RecordLayout& layout,
                              size_t parameter, uint64_t offset);
/// The same for the smallest stride of a record.
std::string objectionToStride(const RecordLayout& layout, uint64_t stride);

Explanation explainTable(const StateObject& state, const ShaderTables& tables, TableKind kind);
Explanation explainEntry(const StateObject& state, const ShaderTables& tables, TableKind kind, size_t entry);
Explanation explainSelection(const StateObject& state, const ShaderTables& tables, TableKind kind,
                             const RayIndices& ray);

}  // namespace dxlens::raytracing
