#pragma once

#include "core/spirv/features.h"

#include <optional>
#include <spirv/unified1/spirv.hpp>

namespace dxlens::spirv {

/// The SPIR-V extension that a capability needs on top of version 1.6; empty for most.
std::string_view extensionOf(spv::Capability capability);

/// Nothing if every Vulkan 1.3 device has the capability.
std::optional<Feature> featureOf(spv::Capability capability);

}  // namespace dxlens::spirv
