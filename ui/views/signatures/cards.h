#pragma once

#include "ui/picture/picture.h"
#include "ui/views/signatures/model.h"

namespace dxlens::ui::signatures {

/// Every sheet: as compiled, prefix-stable and optimized side by side, or once where nothing is packed. Regions are
/// named "output/TEXCOORD1", "output/optimized/TEXCOORD1" and "output/optimized/rows".
Picture layOutSheets(const Model& model, Size room);

/// The chosen sheet as compiled, beside what both packers make of the draft, above the draft as HLSL. Regions of the
/// draft start with "draft/", and their tags are positions among its members.
Picture layOutDraft(const Model& model, size_t editedMember, Size room);

}  // namespace dxlens::ui::signatures
