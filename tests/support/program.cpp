#include "tests/support/program.h"

#include "core/support/files.h"
#include "core/support/process.h"

#include <filesystem>
#include <llvm/ADT/ScopeExit.h>

namespace dxlens::test {
namespace {

ProgramResult runProgram(std::vector<llvm::StringRef> command, const std::vector<std::string>& arguments,
                         const std::vector<std::string>& environment = {}) {
    constexpr unsigned kLimitSeconds = 300;
    command.insert(command.end(), arguments.begin(), arguments.end());
    ProcessEnd end = runProcess(command, {ProcessOptions::Streams::Apart, kLimitSeconds, environment});
    return {end.status, std::move(end.output), std::move(end.errors)};
}

}  // namespace

ProgramResult runDxlens(const std::vector<std::string>& arguments) {
    return runDxlensWith({}, arguments);
}

ProgramResult runDxlensWith(const std::vector<std::string>& environment, const std::vector<std::string>& arguments) {
    return runProgram({siblingProgram("dxlens")}, arguments, environment);
}

ProgramResult runDxlensIn(const std::string& folder, const std::vector<std::string>& arguments) {
    const llvm::scope_exit goBack([old = std::filesystem::current_path()] { std::filesystem::current_path(old); });
    std::filesystem::current_path(folder);
    return runDxlens(arguments);
}

#ifndef _WIN32
ProgramResult runDxlensInShell(const std::string& script, const std::vector<std::string>& arguments) {
    return runProgram({"/bin/sh", "-c", script, "sh", siblingProgram("dxlens")}, arguments);
}
#endif

}  // namespace dxlens::test
