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

/// The same with "NAME=value" over our own variables. "NAME=" removes one.
ProgramResult runDxlensWith(const std::vector<std::string>& environment, const std::vector<std::string>& arguments);
/// The same with another current folder.
ProgramResult runDxlensIn(const std::string& folder, const std::vector<std::string>& arguments);

#ifndef _WIN32
/// Runs a shell script in which `"$@"` is the built `dxlens` with these arguments.
ProgramResult runDxlensInShell(const std::string& script, const std::vector<std::string>& arguments);
#endif

}  // namespace dxlens::test
