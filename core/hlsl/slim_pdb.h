#pragma once

#include "core/container/container.h"
#include "core/dxil/source_info.h"

#include <span>

// A slim PDB (-Zs) holds the sources and the flags, and no code.
namespace dxlens::hlsl {

/// What a PDB's SRCI part says about the compilation that wrote it.
struct RecordedBuild {
    std::vector<dxil::EmbeddedSource> sources;  ///< the main file first
    std::vector<dxil::CompilerArgument> arguments;

    /// "-T ps_6_0 -E main -Zs".
    std::string commandLine() const;
};

RecordedBuild recordedBuildOf(const container::Container& pdb);

/// Compiles the sources with their harmless flags in a temporary folder, and gives the ILDB part.
Expected<ByteBuffer> recompile(const std::string& compiler, const RecordedBuild& build);

/// From now on PDBs are looked for in these folders too, and slim ones are compiled with the dxc that `findCompiler`
/// gives. Fails on a path that is no folder.
Error useSymbols(std::vector<std::string> folders);

}  // namespace dxlens::hlsl
