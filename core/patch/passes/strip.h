#pragma once

#include "core/dxil/shader.h"
#include "core/patch/edit_log.h"

#include "core/patch/pdb_names.h"
#include <span>

namespace dxlens::patch {

/// Moves the debug and reflection parts of finished shaders into PDBs, which are named by the shaders' hashes and added
/// to `files`. A PDB that a shader has already, among `files` or on disk, is the start of its new one. The code stays
/// as it is.
void stripShaders(std::span<dxil::Shader> shaders, EditLog& log, std::vector<SideFile>& files, PdbNames& names);

}  // namespace dxlens::patch
