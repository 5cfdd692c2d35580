#pragma once

#include "core/spirv/context.h"
#include "core/spirv/linking.h"

namespace dxlens::spirv {

/// The variable of a linked scalar, declared on first use. It is an array of `vertices`, unless that is 0.
Id varying(Context& context, spv::StorageClass storage, SignatureScalar scalar, const Link& link, uint32_t vertices);

}  // namespace dxlens::spirv
