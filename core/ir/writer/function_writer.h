#pragma once

#include "core/ir/writer/numbering.h"
#include "core/ir/writer/records.h"

namespace dxlens::ir::writer {

/// The block of one defined function.
void writeFunctionBody(RecordStream& stream, const Module& module, const Numbering& numbers, FunctionId function);

}  // namespace dxlens::ir::writer
