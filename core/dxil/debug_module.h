#pragma once

#include "core/dxil/source_map.h"

#include <span>

namespace dxlens::dxil {

struct DebugContainer {
    std::string path;
    container::Container container;  ///< has an ILDB part
};

/// The PDB of a shader that was stripped of its debug information. It is looked for beside the shader's file and in
/// `folders`: under the name in the shader's ILDN part, under its hash, and under the file's own name. A PDB of another
/// build is passed over.
std::optional<DebugContainer> findPdb(const Shader& shader, std::span<const std::string> folders = {});

/// The shader's code with its debug information, from its own ILDB part or from its PDB; nothing if there is neither.
Expected<std::optional<ir::Module>> findDebugModule(const Shader& shader);

/// Through the same, with the sources' text. Damaged debug information gives no lines.
SourceMap findSources(const Shader& shader);

}  // namespace dxlens::dxil
