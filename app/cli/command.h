#pragma once

#include "core/support/error.h"
#include "core/support/file_kind.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace dxlens::cli {

enum class ExitStatus : uint8_t { Fine = 0, Finding = 1, Unusable = 2 };

/// Declares a command's arguments. It keeps CLI11's large headers in one file.
/// `names` is "FILE" for a positional argument, or "--json" or "-o,--output" for a named one.
class Options {
public:
    enum Need : uint8_t { kOptional, kRequired };

    explicit Options(CLI::App& app) : app_(&app) {}

    void flag(const std::string& names, bool& target, const std::string& help);
    void add(const std::string& names, std::string& target, const std::string& help, Need need = kOptional);
    /// A named list takes one value each time it is given.
    void add(const std::string& names, std::vector<std::string>& target, const std::string& help,
             Need need = kOptional);
    /// A named list that takes all the values that follow it.
    void addSeveral(const std::string& names, std::vector<std::string>& target, const std::string& help);
    void add(const std::string& names, uint32_t& target, const std::string& help, Need need = kOptional);
    void add(const std::string& names, std::optional<uint32_t>& target, const std::string& help);
    /// Text for the end of the command's help, such as examples.
    void footer(const std::string& help);

private:
    CLI::App* app_;
};

class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Options& options) = 0;
    /// An error is printed to standard error and gives ExitStatus::Unusable.
    virtual Expected<ExitStatus> run() = 0;
};

/// "0.1.0".
std::string_view programVersion();

/// Standard output. Like `complain`, it spells out control characters.
void print(std::string_view characters);
/// Standard error, as "dxlens: message".
void complain(std::string_view message);
void complainOfEach(const auto& messages) {
    for (const std::string& message : messages)
        complain(message);
}
/// Reports one unusable file among many: as `{"file", "error"}` on standard output, or through `complain`.
void reportBadFile(const std::string& path, Error error, bool asJson);

/// Fails if `output` is one of `inputs`, under whatever path. An empty path is no file.
Error refuseInputAsOutput(const std::string& output, std::span<const std::string> inputs);
/// Also fails if a file of this kind cannot replace it. Writing says that too, so this is for work that takes long.
Error refuseToOverwrite(const std::string& output, FileKind kind, std::span<const std::string> inputs);

/// Runs a program that is installed beside this one, on our standard streams, and gives its exit status.
Expected<ExitStatus> runSibling(std::string_view program, const std::vector<std::string>& arguments);

}  // namespace dxlens::cli
