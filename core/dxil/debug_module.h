#pragma once

#include "core/dxil/source_map.h"

#include <span>

namespace dxlens::dxil {

struct DebugContainer {
    std::string path;
    container::Container container;
    container::Digest shaderHash = {};
};

/// The PDB of a shader that was stripped of its debug information. It is looked for beside the shader's file, in
/// `folders` and in the symbol folders: under the name in the shader's ILDN part, under its hash, and under the file's
/// own name; in the symbol folders also by the hash inside it. A PDB of another build is passed over.
std::optional<DebugContainer> findAnyPdb(const Shader& shader, std::span<const std::string> folders = {});
/// Only one with an ILDB part. A slim PDB gets that by being compiled again, where the symbol search can do so.
std::optional<DebugContainer> findPdb(const Shader& shader, std::span<const std::string> folders = {});

/// The shader's code with its debug information, from its own ILDB part or from its PDB; nothing if there is neither.
Expected<std::optional<ir::Module>> findDebugModule(const Shader& shader);

/// Through the same, with the sources' text. Damaged debug information gives no lines, and a slim PDB that
/// cannot be compiled only the text.
SourceMap findSources(const Shader& shader);

}  // namespace dxlens::dxil
