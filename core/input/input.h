#pragma once

#include "core/dxil/shader.h"

#include <span>

// Opens files by their content, whatever their names. Every error here starts with the file's path.
namespace dxlens::input {

struct InputFile {
    std::string path;
    std::vector<dxil::ShaderPtr> shaders;  ///< one, unless the file embeds several or holds only a root signature
    /// Those that are in containers of their own, alone or beside the shaders; serialized.
    std::vector<ByteBuffer> rootSignatures;
    ByteBuffer rootSignature;                                               ///< the first of them, if any
    container::HashStatus rootSignatureHash = container::HashStatus::None;  ///< of the first
    /// Why some of its embedded containers cannot be read. Those of a file with several are named "path#0" and so on.
    std::vector<std::string> problems;
};

Expected<InputFile> loadBytes(const std::string& path, Bytes bytes);
Expected<InputFile> loadFile(const std::string& path);

/// For a file that must hold exactly one shader.
Expected<dxil::ShaderPtr> onlyShaderOf(const InputFile& file);
Expected<dxil::ShaderPtr> loadShader(const std::string& path);

/// Keeps the files, and replaces each folder by the files below it that start like compiled shaders or are named like
/// them, sorted. A C header with a shader counts unless it is named after such a file. Listings and PDBs usually
/// repeat a shader, so they do not.
std::vector<std::string> expandFolders(std::span<const std::string> paths);
/// The same for one folder, and also its listings, PDBs and other files with a shader anywhere in them, except
/// those that are named after a file of the first kind. It reads every file.
std::vector<std::string> everyShaderBelow(const std::string& folder);

}  // namespace dxlens::input
