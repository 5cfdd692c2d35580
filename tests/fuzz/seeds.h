#pragma once

#include "core/support/bytes.h"

#include <vector>

// Valid inputs for the targets. Folders are named as for `test::dataPath`.
namespace dxlens::fuzz {

inline constexpr size_t kLargestSeedBytes = 24 << 10;

using Seeds = std::vector<ByteBuffer>;

Seeds filesIn(std::string_view folder, std::string_view suffix);
/// Those of at most kLargestSeedBytes, in these folders and below them, folder by folder.
Seeds smallFilesBelow(std::initializer_list<std::string_view> folders,
                      std::initializer_list<std::string_view> suffixes);

Seeds images();
Seeds meshes();
/// Manifests for the example project, and HLSL with commands and permutations in its comments.
Seeds projectFiles();
/// PDBs, and each slim one again with its sources uncompressed, so that a mutation can reach them.
Seeds symbolFiles();
Seeds shadersWithDebugInformation();
Seeds shadersToRun();
Seeds workGraphs();
Seeds model5Shaders();
/// Files of an engine's own, with containers at odd offsets.
Seeds shaderCaches();
Seeds tableDumps();
/// For `--limit`, `--sort` and `--patch`, and `--stage` with `--at` after a space.
Seeds optionValues();

}  // namespace dxlens::fuzz
