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

/// Runs a shell script in which `"$@"` is the built `dxlens` with these arguments.
ProgramResult runDxlensInShell(const std::string& script, const std::vector<std::string>& arguments);

}  // namespace dxlens::test
