#pragma once

#include "core/run/program.h"

// The application's part of a patch, as ordinary resources and bindings of the program's scenario.
namespace dxlens::run {

/// The buffer and the constants of the `urb` patch.
Error supplyUrbBuffer(Program& program, const patch::BufferPlan& plan);

/// The shader tables in D3D12's layout, the dispatch constants and the heap views of the `records` patch.
Error supplyRecordTables(Program& program);

}  // namespace dxlens::run
