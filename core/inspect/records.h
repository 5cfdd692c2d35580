#pragma once

#include "core/raytracing/shader_tables.h"
#include "core/rootsig/root_signature.h"
#include "core/support/explanation.h"

#include <memory>

namespace dxlens::inspect {

/// What a record's local root signature and its resources alone decide.
struct RecordArguments {
    std::vector<std::vector<std::string>> resources;  ///< those that each parameter feeds
    std::optional<raytracing::ParameterOrder> betterOrder;
};

struct ListedRecord : raytracing::Record {
    std::shared_ptr<const RecordArguments> arguments;  ///< shared: the hit groups of a large library are mostly alike
    std::string doubt;                                 ///< why D3D12 may want another record
};

/// Without those of shaders in no hit group, unless a table holds them or there are no groups at all.
std::vector<ListedRecord> listRecords(const raytracing::StateObject& state,
                                      const raytracing::ShaderTables* tables = nullptr);

/// For an export, a hit group or a resource of this name.
Expected<std::vector<Explanation>>
explainRecords(const dxil::Shader& shader, const raytracing::ApplicationState& application, std::string_view name);

}  // namespace dxlens::inspect
