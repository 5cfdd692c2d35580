#pragma once

#include "app/window/launch.h"
#include "ui/workspace/settings.h"

namespace dxlens::window {

/// What a call makes. `Names` is `shot --names` without an output.
enum class Product : uint8_t { Window, Names, Screenshot, Figure, Report };

/// Fails on a flag that cannot be used, or that would have no effect on the product or on these files.
Error checkFlags(const Launch& launch, Product product, const ui::Settings& settings);

/// The first flag that was given of those that apply to one pipeline alone; empty if there is none.
std::string_view pipelineFlagOf(const Launch& launch);

}  // namespace dxlens::window
