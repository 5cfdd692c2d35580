#pragma once

#include <string>
#include <vector>

namespace dxlens::test {

struct ProgramResult {
    int status = 0;
    std::string output;
    std::string errors;
};

/// Runs the built `dxlens` to its end.
ProgramResult runDxlens(const std::vector<std::string>& arguments);

}  // namespace dxlens::test
