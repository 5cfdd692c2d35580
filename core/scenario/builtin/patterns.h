#pragma once

#include "core/scenario/scenario.h"

namespace dxlens::scenario {

/// A texture's data, or else its pattern worked out for every mip. Empty if it starts as zeros.
Values texelsOf(const Texture& texture);

}  // namespace dxlens::scenario
