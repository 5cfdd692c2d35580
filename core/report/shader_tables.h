#pragma once

#include "core/raytracing/table_dump.h"
#include "core/support/json.h"

// What `dxlens sbt` prints.
namespace dxlens::report {

struct TablesReport {
    raytracing::ShaderTables tables;
    std::vector<raytracing::CallSite> callSites;
    raytracing::RayIndices ray;  ///< for what a call site leaves open
    bool isRayChosen = false;    ///< whether to say what `ray` itself selects
    std::optional<raytracing::TableDump> dump;
};

Json shaderTablesJson(const raytracing::StateObject& state, const TablesReport& report);
std::string shaderTablesText(const raytracing::StateObject& state, const TablesReport& report);

}  // namespace dxlens::report
