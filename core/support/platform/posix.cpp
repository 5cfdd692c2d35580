#ifndef _WIN32

#include "core/support/platform/platform.h"

#include <cstdlib>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

namespace dxlens::platform {

std::vector<std::string> startProgram(int argc, char** argv) {
    return {argv + 1, argv + argc};
}

bool isStartedFromDesktop() {
    return false;  // the session's log keeps standard error
}

void leaveConsole() {}

void showError(const std::string& /*message*/) {}

std::vector<std::string> variables() {
    std::vector<std::string> all;
    for (char** variable = environ; *variable; ++variable)
        all.emplace_back(*variable);
    return all;
}

void setVariable(const std::string& name, const std::string& value) {
    if (value.empty())
        unsetenv(name.c_str());
    else
        setenv(name.c_str(), value.c_str(), /*replace=*/1);
}

void tieToThisProcess(const llvm::sys::ProcessInfo& /*child*/) {}

std::string absoluteSpelling(const std::string& path) {
    llvm::SmallString<256> absolute(path);
    if (llvm::sys::fs::make_absolute(absolute))
        return path;
    llvm::sys::path::remove_dots(absolute, true);
    return absolute.str().str();
}

bool staysLocked(const std::string& /*path*/) {
    return false;
}

std::error_code replaceFile(const std::string& replacement, const std::string& path) {
    return llvm::sys::fs::rename(replacement, path);
}

std::string windowsSdkFolder() {
    return {};
}

bool hasVulkanLoader() {
    return true;  // it is installed with the programs
}

std::optional<std::vector<std::string>> chooseFiles(const FileDialog& /*dialog*/) {
    return std::nullopt;
}

}  // namespace dxlens::platform

#endif
