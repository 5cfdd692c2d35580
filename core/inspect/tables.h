#pragma once

#include "core/inspect/records.h"
#include "core/raytracing/table_dump.h"

namespace dxlens::inspect {

/// The record that a ray selects in each table that it can reach.
using Selections = std::vector<std::pair<raytracing::TableKind, raytracing::SelectedRecord>>;

struct TableCall {
    raytracing::CallSite site;
    Selections selections;
};

/// What `dxlens sbt` says.
struct TablesInspection {
    raytracing::ShaderTables tables;
    std::vector<ListedRecord> records;
    std::vector<std::string> doubts;
    std::vector<TableCall> calls;
    std::optional<Selections> chosenRay;
    std::optional<raytracing::TableDump> dump;
    std::vector<Finding> warnings;  ///< on the payloads of the calls
};

/// `ray` gives the numbers that a call leaves open. It has no dump.
TablesInspection inspectTables(const raytracing::StateObject& state, raytracing::ShaderTables tables,
                               std::span<const raytracing::CallSite> sites,
                               const std::optional<raytracing::RayIndices>& ray);

}  // namespace dxlens::inspect
