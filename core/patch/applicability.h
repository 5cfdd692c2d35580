#pragma once

#include "core/dxil/shader.h"

#include <span>

namespace dxlens::patch {

/// A sentence on why the pass of this name has nothing to do in a pipeline; empty if it may have. It is quick enough
/// for a menu, so the pass itself can still refuse.
std::string_view whyNotApplicable(std::string_view pass, std::span<const dxil::ShaderPtr> shaders);

}  // namespace dxlens::patch
