#pragma once

#include "core/spirv/context.h"
#include "core/spirv/linking.h"

// Every scalar of a signature is read as 32 bits, in any 32-bit type.
namespace dxlens::spirv {

/// `vertex` is ignored where the input has none.
Id readInput(Context& context, SignatureScalar scalar, Id vertex);
/// A pixel input at the centroid, a sample or an offset. `place` is the sample or the offset, or none.
Id interpolateInput(Context& context, SignatureScalar scalar, GLSLstd450 instruction, Id place);

Id primitiveId(Context& context);
Id sampleIndex(Context& context);

}  // namespace dxlens::spirv
