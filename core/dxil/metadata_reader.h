#pragma once

#include "core/dxil/metadata_view.h"
#include "core/dxil/shader.h"

namespace dxlens::dxil {

/// The tags in the last operand of a `dx.entryPoints` record.
enum EntryTag : uint32_t {
    kShaderFlagsTag = 0,
    kGeometryTag = 1,
    kDomainTag = 2,
    kHullTag = 3,
    kThreadsTag = 4,
    kPayloadBytesTag = 6,
    kAttributeBytesTag = 7,
    kStageTag = 8,
    kMeshTag = 9,
    kAmplificationTag = 10,
    kWaveSizeTag = 11,
    kWaveSizeRangeTag = 23,
};

/// The resources of `dx.resources`.
Expected<std::vector<Resource>> readResources(const ir::Module& module);

/// One record of `dx.entryPoints`. `stage` is the module's; in a library the record names its own.
Expected<EntryPoint> readEntryPoint(const ir::Module& module, MetadataView record, Stage stage);

}  // namespace dxlens::dxil
