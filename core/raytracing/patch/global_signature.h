#pragma once

#include "core/raytracing/patch_records.h"

namespace dxlens::raytracing {

/// Appends the patch's bindings to the libraries' own global root signatures, so that these still cover the shaders.
/// Each gets those of all the libraries, which keeps equal ones equal. One that has no room for them gets a note.
Error extendGlobalRootSignatures(std::span<dxil::Shader> shaders, patch::EditLog& log);

/// Likewise for one from elsewhere. Gives whether it changed.
bool extendGlobalRootSignature(container::RootSignature& signature, const std::string& name,
                               std::span<const dxil::Shader> shaders, patch::EditLog& log);

/// The application's own global root signatures are not ours to write, so what they lack becomes a requirement.
void requireGlobalBindings(const ApplicationState& application, std::span<const dxil::Shader> shaders,
                           patch::EditLog& log);

}  // namespace dxlens::raytracing
