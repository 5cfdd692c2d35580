#pragma once

#include "tests/support/data.h"

namespace dxlens::test {

/// Makes a program that stands in for one such as dxc, and gives its path. mock/main.cpp lists what a script can say.
std::string mockTool(const ScratchFolder& folder, std::string_view name, std::string_view script);

}  // namespace dxlens::test
