#include "tests/support/program.h"

#include "core/support/files.h"
#include "tests/support/data.h"

#include <llvm/Support/Program.h>

namespace dxlens::test {

ProgramResult runDxlens(const std::vector<std::string>& arguments) {
    constexpr unsigned kLimitSeconds = 300;
    const ScratchFolder scratch;
    const std::string program = siblingProgram("dxlens");
    const std::string output = scratch.path("output");
    const std::string errors = scratch.path("errors");
    std::vector<llvm::StringRef> command{program};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const std::optional<llvm::StringRef> streams[] = {"", output, errors};
    const int status = llvm::sys::ExecuteAndWait(program, command, std::nullopt, streams, kLimitSeconds);
    return {status, valueOf(readTextFile(output)), valueOf(readTextFile(errors))};
}

}  // namespace dxlens::test
