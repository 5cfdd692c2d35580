#pragma once

#include "core/container/runtime_tables.h"
#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// What an RDAT function record says about its entry point since validator 1.8.
struct EntryRecord {
    uint32_t position = container::kNoRecord;  ///< in the table of its stage
    uint16_t flags = 0;
};

/// Nodes have a record. The stages of a graphics or compute pipeline have one only in an unvalidated library.
EntryRecord addEntryRecord(container::RuntimeDataWriter& writer, const Shader& shader, const EntryPoint& entry,
                           uint32_t groupSharedBytes, bool usesViewId);

}  // namespace dxlens::dxil
