#pragma once

#include "core/patch/driver.h"
#include "core/support/json.h"

// What `patch` did. `before` holds the shaders that the first pass was given.
namespace dxlens::report {

/// One object for each pass.
Json editLogsJson(std::span<const patch::EditLog> logs, std::span<const dxil::ShaderPtr> before);

/// Edits of one file that have the same reason share a line.
std::string editLogsText(std::span<const patch::EditLog> logs, std::span<const dxil::ShaderPtr> before);

}  // namespace dxlens::report
