#include "tests/support/program.h"

#include "core/support/files.h"
#include "tests/support/data.h"

#include <llvm/Support/Program.h>

namespace dxlens::test {
namespace {

ProgramResult runProgram(std::vector<llvm::StringRef> command, const std::vector<std::string>& arguments) {
    constexpr unsigned kLimitSeconds = 300;
    const ScratchFolder scratch;
    const std::string output = scratch.path("output");
    const std::string errors = scratch.path("errors");
    command.insert(command.end(), arguments.begin(), arguments.end());
    const std::optional<llvm::StringRef> streams[] = {"", output, errors};
    const int status = llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, streams, kLimitSeconds);
    return {status, valueOf(readTextFile(output)), valueOf(readTextFile(errors))};
}

}  // namespace

ProgramResult runDxlens(const std::vector<std::string>& arguments) {
    return runProgram({siblingProgram("dxlens")}, arguments);
}

ProgramResult runDxlensInShell(const std::string& script, const std::vector<std::string>& arguments) {
    return runProgram({"/bin/sh", "-c", script, "sh", siblingProgram("dxlens")}, arguments);
}

}  // namespace dxlens::test
