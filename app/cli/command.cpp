#include "app/cli/command.h"

#include "core/support/files.h"
#include "core/support/json.h"
#include "core/support/output_files.h"
#include "core/support/platform/platform.h"
#include "core/support/printable.h"
#include "core/support/process.h"

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace dxlens::cli {

void print(std::string_view characters) {
    forEachPrintablePiece(characters,
                          [](std::string_view piece) { std::fwrite(piece.data(), 1, piece.size(), stdout); });
}

void complain(std::string_view message) {
    std::fflush(stdout);
    const std::string line = text("dxlens: {}\n", printable(message));
    std::fwrite(line.data(), 1, line.size(), stderr);
}

void reportBadFile(const std::string& path, Error error, bool asJson) {
    const std::string message = messageOf(std::move(error));
    if (asJson)
        print(toLine({{"file", path}, {"error", message}}));
    else
        complain(message);
}

Error refuseInputAsOutput(const std::string& output, std::span<const std::string> inputs) {
    if (findOverwrittenInput(std::array{OutputFile{output}}, inputs))
        return failure("{}: this is an input; choose another name for the output", output);
    return Error::success();
}

Error refuseToOverwrite(const std::string& output, FileKind kind, std::span<const std::string> inputs) {
    DXLENS_TRY(refuseInputAsOutput(output, inputs));
    return checkReplaceable(output, kind);
}

Expected<ExitStatus> runSibling(std::string_view program, const std::vector<std::string>& arguments) {
    const std::string path = siblingProgram(program);
    std::vector<llvm::StringRef> command{path};
    command.insert(command.end(), arguments.begin(), arguments.end());
    std::fflush(stdout);
    // On Windows, a program with a window cannot print to our console.
    const ProcessEnd end =
        runProcess(command, {platform::kIsWindows ? ProcessOptions::Streams::Apart : ProcessOptions::Streams::Ours});
    std::fputs(end.output.c_str(), stdout);
    std::fputs(end.errors.c_str(), stderr);
    if (end.status < 0 || end.status > static_cast<int>(ExitStatus::Unusable))
        return failure("{} ended abnormally ({}); check that it is installed, and that Vulkan works", path, end.cause);
    return static_cast<ExitStatus>(end.status);
}

}  // namespace dxlens::cli
