#pragma once

#include "core/inspect/tables.h"
#include "core/support/json.h"

// What `dxlens sbt` prints.
namespace dxlens::report {

Json shaderTablesJson(const raytracing::StateObject& state, const inspect::TablesInspection& inspection);
std::string shaderTablesText(const raytracing::StateObject& state, const inspect::TablesInspection& inspection);

}  // namespace dxlens::report
