#pragma once

#include "core/raytracing/patch_records.h"

namespace dxlens::raytracing {

/// Appends the patch's bindings to the libraries' own global root signatures, so that these still cover the shaders.
/// Each gets those of all the libraries, which keeps equal ones equal. One that has no room for them gets a note.
Error extendGlobalRootSignatures(std::span<dxil::Shader> shaders, patch::EditLog& log);

}  // namespace dxlens::raytracing
