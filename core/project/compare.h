#pragma once

#include "core/diff/diff.h"
#include "core/project/store.h"

namespace dxlens::project {

/// What `dxlens diff` and the window show of two shaders: how they differ, and how the root signatures do that share
/// their files.
Expected<diff::ShaderDiff> compare(const ShaderInFile& before, const ShaderInFile& after);

}  // namespace dxlens::project
