#pragma once

#include "core/diff/diff.h"

namespace dxlens::diff {

struct FileDiff {
    std::string name;  ///< below its folder, with forward slashes
    Status status = Status::Same;
    ShaderDiff shader;  ///< of a changed file, without its rows
    std::string error;  ///< if either side cannot be read
};

/// Adds to `diff` how the root signatures differ that two files hold in containers of their own, beside their shaders.
Error addLooseRootSignatures(std::span<const ByteBuffer> before, std::span<const ByteBuffer> after, ShaderDiff& diff);

/// Pairs the shaders below two folders by name and compares them, on all cores. Sorted by name.
std::vector<FileDiff> compareFolders(const std::string& before, const std::string& after);

}  // namespace dxlens::diff
