#pragma once

#include "ui/picture/picture.h"
#include "ui/views/records/model.h"

namespace dxlens::ui {

/// Each record as a byte ruler, wired to the ranges and resources that it feeds. A record's regions are "NAME",
/// "NAME/identifier", "NAME/0" for a parameter, "NAME/0/range 1", "NAME/padding 0" and "NAME/RESOURCE".
Picture layOutRecords(const RecordsModel& model, Size room);

/// The tables, one to a line, with the records that `ray` selects marked. The regions are "hit table", "hit table/2"
/// and "hit table/selected".
Picture layOutShaderTables(const RecordsModel& model, const raytracing::RayIndices& ray, Size room);
float shaderTablesHeight(const RecordsModel& model);

Subject tableSubject(raytracing::TableKind kind);

}  // namespace dxlens::ui
