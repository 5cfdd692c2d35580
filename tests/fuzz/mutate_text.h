#pragma once

#include <random>
#include <string>

namespace dxlens::fuzz {

/// Changes a number, a name or a line. Unlike changed bytes, that often leaves text which still parses, and so reaches
/// the code behind the parser.
std::string mutateText(std::string source, std::mt19937& random);

}  // namespace dxlens::fuzz
