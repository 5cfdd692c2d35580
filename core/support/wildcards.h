#pragma once

#include <span>
#include <string>
#include <vector>

namespace dxlens {

/// Does for a command line what the shells of Windows leave to the program. `*` and `?` match in any part of a path
/// and in any letter case, and the matches are sorted. An option, and a pattern without a match, stay as they are.
std::vector<std::string> expandWildcards(std::span<const std::string> arguments);

}  // namespace dxlens
