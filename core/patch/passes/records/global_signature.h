#pragma once

#include "core/patch/passes/records/patch_records.h"

namespace dxlens::patch {

/// Appends the patch's bindings to the libraries' own global root signatures, so that these still cover the shaders.
/// Each gets those of all the libraries, which keeps equal ones equal. One that has no room for them gets a note.
Error extendGlobalRootSignatures(std::span<dxil::Shader> shaders, EditLog& log);

/// Likewise for one from elsewhere. Gives whether it changed.
bool extendGlobalRootSignature(rootsig::RootSignature& signature, const std::string& name,
                               std::span<const dxil::Shader> shaders, EditLog& log);

/// The application's own global root signatures are not ours to write, so what they lack becomes a requirement.
void requireGlobalBindings(const raytracing::ApplicationState& application, std::span<const dxil::Shader> shaders,
                           EditLog& log);

}  // namespace dxlens::patch
