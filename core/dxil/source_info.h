#pragma once

#include "core/support/bytes.h"

#include <string>

namespace dxlens::dxil {

struct EmbeddedSource {
    std::string name;
    std::string contents;
};

/// The files in a PDB's SRCI part, the main one first. None if the part is damaged.
std::vector<EmbeddedSource> readSourceInfo(Bytes part);

/// One of dxc's arguments: {"T", "ps_6_0"} or {"Zs", ""}. The source file has no option.
struct CompilerArgument {
    std::string option;
    std::string value;
};
std::vector<CompilerArgument> readCompilerArguments(Bytes part);

/// A place below a folder for a path that a PDB names, which keeps the paths' places relative to each other. It never
/// leads out of that folder.
std::string confinedPath(std::string_view recorded, std::span<const EmbeddedSource> sources);

/// The folder in which a slim PDB's sources are compiled again, each at its `confinedPath`. Lines there are those of
/// the PDB's own files.
inline constexpr std::string_view kRecompiledFolder = "dxlens-recompiled";

}  // namespace dxlens::dxil
