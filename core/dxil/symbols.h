#pragma once

#include "core/container/container.h"

#include <functional>

// Where PDBs are looked for, beyond the folder of their shader.
namespace dxlens::dxil {

/// Like a debugger's symbol path, it belongs to the process: every command and view then finds the same PDBs.
struct SymbolSearch {
    std::vector<std::string> folders;  ///< searched with all the folders below them
    /// Gives the ILDB part that a slim PDB's sources compile to; nothing if that cannot be done.
    std::function<std::optional<ByteBuffer>(const container::Container& slim)> recompile;
};

void setSymbolSearch(SymbolSearch search);
/// For a program that this one starts.
std::vector<std::string> symbolFolders();

/// The PDBs in the symbol folders that have this file name, in any letter case.
std::vector<std::string> symbolFilesNamed(std::string_view name);
/// Those that were written for a shader of this hash, whatever their names. The first call reads them all.
std::vector<std::string> symbolFilesFor(const container::Digest& shaderHash);
/// Through SymbolSearch::recompile, once for each hash.
std::optional<ByteBuffer> recompiledDebugPart(const container::Digest& shaderHash, const container::Container& slim);

}  // namespace dxlens::dxil
