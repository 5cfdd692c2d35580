// Stands in for another program. It obeys the lines of NAME.script beside it, each a verb and its text.
#include "core/support/files.h"
#include "core/support/platform/platform.h"
#include "core/support/process.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <thread>

namespace dxlens::test {
namespace {

std::string contentsOf(const std::string& path) {
    const ByteBuffer bytes = llvm::expectedToOptional(readFile(path)).value_or(ByteBuffer());
    return std::string(asText(bytes));
}

/// "reject WORD": an error at the first line of the source that has the word.
std::optional<int> reject(llvm::StringRef word, const std::string& source) {
    const std::string contents = contentsOf(source);
    const size_t place = contents.find(word);
    if (place == std::string::npos)
        return std::nullopt;
    const size_t line = llvm::StringRef(contents).take_front(place).count('\n') + 1;
    std::fputs(text("{}:{}:1: error: unknown type name '{}'\n", source, line, word.str()).c_str(), stderr);
    return 1;
}

/// "emit STAGE,WORD,FILE": for "-T STAGE... -Fo OUTPUT SOURCE" and a source that has the word, the output is that file.
std::optional<int> emit(llvm::StringRef rule, const std::vector<std::string>& arguments) {
    const auto [stage, rest] = rule.split(',');
    const auto [word, file] = rest.split(',');
    if (!arguments.at(1).starts_with(stage) || contentsOf(arguments.back()).find(word) == std::string::npos)
        return std::nullopt;
    return llvm::sys::fs::copy_file(file, arguments.end()[-2]) ? 1 : 0;
}

/// Gives the status if the line ends the program.
std::optional<int> obey(llvm::StringRef verb, const std::string& rest, const std::vector<std::string>& arguments) {
    if (verb == "exit")
        return std::stoi(rest);
    if (verb == "accept")  // if the last argument is a copy of this file
        return contentsOf(arguments.back()) == contentsOf(rest) ? std::optional(0) : std::nullopt;
    if (verb == "need-contents")
        return contentsOf(arguments.back()).empty() ? std::optional(1) : std::nullopt;
    if (verb == "reject")
        return reject(rest, arguments.back());
    if (verb == "emit")
        return emit(rest, arguments);
    if (verb == "emit-pdb")  // copies this file to where "-Fd" says
        return llvm::sys::fs::copy_file(rest, llvm::find(arguments, "-Fd")[1]) ? 1 : 0;
    if (verb == "reject-argument")  // one that has this text in it
        return llvm::any_of(arguments, [&](llvm::StringRef word) { return word.contains(rest); }) ? std::optional(1)
                                                                                                  : std::nullopt;
    if (verb == "crash")
        std::abort();
    if (verb == "print" || verb == "complain")
        std::fputs((rest + '\n').c_str(), verb == "print" ? stdout : stderr);
    else if (verb == "print-arguments")
        std::puts(llvm::join(arguments, "\n").c_str());
    else if (verb == "print-variable")
        std::puts(llvm::sys::Process::GetEnv(rest).value_or("unset").c_str());
    else if (verb == "create")
        llvm::cantFail(writeFile(rest, {}));
    else if (verb == "run")
        runProcess({rest});
    else if (verb == "wait-while")
        while (llvm::sys::fs::exists(rest))
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
    else if (!verb.empty())
        std::abort();
    std::fflush(stdout);
    return std::nullopt;
}

}  // namespace
}  // namespace dxlens::test

int main(int argc, char** argv) {
    const std::vector<std::string> arguments = dxlens::platform::startProgram(argc, argv);
    llvm::sys::Process::PreventCoreFiles();
    static int anchor = 0;
    llvm::SmallString<256> path(llvm::sys::fs::getMainExecutable(argv[0], &anchor));
    llvm::sys::path::replace_extension(path, "script");
    const std::string script = dxlens::test::contentsOf(path.str().str());
    for (const llvm::StringRef line : llvm::split(script, '\n')) {
        const auto [verb, rest] = line.split(' ');
        if (const std::optional<int> status = dxlens::test::obey(verb, rest.str(), arguments))
            return *status;
    }
    return 0;
}
