#pragma once

#include "core/diff/diff.h"

namespace dxlens::diff {

struct FileDiff {
    std::string name;  ///< below its folder, with forward slashes
    Status status = Status::Same;
    ShaderDiff shader;  ///< of a changed file, without its rows
    std::string error;  ///< if either side cannot be read
};

/// Pairs the shaders below two folders by name and compares them, on all cores. Sorted by name.
std::vector<FileDiff> compareFolders(const std::string& before, const std::string& after);

}  // namespace dxlens::diff
