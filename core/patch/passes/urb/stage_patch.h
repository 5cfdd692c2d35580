#pragma once

#include "core/patch/passes/urb/buffer_plan.h"
#include "core/urb/chain.h"

namespace dxlens::patch {

/// The one element that stays in a lowered signature, beside the factors: the byte address of an entry.
inline constexpr std::string_view kHandleSemantic = "URB_HANDLE";
/// As many as BufferPlan::constantsFor gives.
inline constexpr uint32_t kDrawConstantCount = 4;

/// Turns the messages of a VS, HS or DS of `chain` into buffer accesses. `position` is the shader's in the log.
Error patchStage(dxil::Shader& shader, size_t position, const urb::Chain& chain, const BufferPlan& plan, EditLog& log);

}  // namespace dxlens::patch
