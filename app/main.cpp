#include "app/cli/commands.h"
#include "core/hlsl/slim_pdb.h"
#include "core/support/platform/platform.h"
#include "core/support/wildcards.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <llvm/Support/FileSystem.h>

namespace dxlens::cli {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> (*make)();
};

constexpr Subcommand kSubcommands[] = {
    {"open", "Open the window; the default command", makeWindowCommand},
    {"inspect", "Run every analysis on shaders or folders", makeInspectCommand},
    {"explain", "Say why a semantic sits where it does, and what it depends on", makeExplainCommand},
    {"check", "Say what D3D12 would refuse in a pipeline, and how to mend it", makeCheckCommand},
    {"survey", "List which shaders of a project can feed which, and the duplicates", makeSurveyCommand},
    {"compile", "Compile a folder of HLSL with dxc, in all its permutations", makeCompileCommand},
    {"symbols", "Find a shader's PDB, and show or save its sources and flags", makeSymbolsCommand},
    {"disasm", "Print a shader's IR in DXC's syntax", makeDisasmCommand},
    {"patch", "Patch shaders and write them as new containers", makePatchCommand},
    {"diff", "Compare two shaders, or two folders", makeDiffCommand},
    {"cost", "Say what shaders cost, and what a change did to that", makeCostCommand},
    {"emit", "Emit the DXIL metadata and container parts of LLVM's signature form", makeEmitCommand},
    {"sbt", "Lay out whole shader tables, find a record, decode a dump", makeSbtCommand},
    {"extract", "Save the containers that are embedded in another file", makeExtractCommand},
    {"spirv", "Translate a shader to SPIR-V", makeSpirvCommand},
    {"run", "Run a scenario, original or patched, and find its faults", makeRunCommand},
    {"debug", "Follow one thread, pixel or ray through its HLSL", makeDebugCommand},
    {"devices", "List the Vulkan devices and the reference device", makeDevicesCommand},
    {"selftest", "Run the bundled scenarios on a GPU, and print a table for a bug report", makeSelfTestCommand},
    {"shot", "Draw off screen into a PNG, SVG or HTML file", makeShotCommand},
};

/// Those that look for source lines, or for the names in a PDB.
constexpr std::string_view kTakeSymbols[] = {"open", "inspect", "explain", "check", "symbols", "patch",
                                             "cost", "sbt",     "run",     "debug", "shot"};

/// `dxlens` and `dxlens FILE...` stand for `dxlens open FILE...`. A word that names nothing is left to be refused
/// as a misspelt command.
bool meansOpen(const std::vector<std::string>& arguments) {
    if (arguments.empty())
        return true;
    const std::string& first = arguments.front();
    if (std::ranges::any_of(kSubcommands, [&](const Subcommand& subcommand) { return first == subcommand.name; }))
        return false;
    if (first.starts_with('-'))
        return first != "-h" && first != "--help" && first != "--version";
    return first.find_first_of("./\\") != std::string::npos || llvm::sys::fs::exists(first);
}

/// CLI11 takes "[a,b]" for a list of two. Its way to mean the text itself is to double each character.
std::string asLiteral(const std::string& argument) {
    const size_t value = argument.starts_with("--") ? argument.find('=') + 1 : 0;
    if (!argument.ends_with(']') || argument[value] != '[')
        return argument;
    std::string doubled = argument.substr(0, value);
    for (const char character : argument.substr(value))
        doubled.append(2, character);
    return doubled;
}

ExitStatus run(std::vector<std::string> arguments) {
    CLI::App app("dxlens inspects, explains, patches and runs Direct3D 12 shaders.", "dxlens");
    app.allow_windows_style_options(false);  // "/art/a.dxil" is a path there too
    app.set_version_flag("--version", "dxlens " DXLENS_VERSION);
    app.footer("`dxlens [FILE or FOLDER...]` opens the window, and `dxlens COMMAND --help` describes a command.\n"
               "Exit status: 0 fine; 1 a finding of check, diff or run, or a patch that dxv refuses;\n"
               "2 unusable input or usage.");
    app.require_subcommand(1);
    std::vector<std::string> symbolFolders;
    std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
    for (const Subcommand& subcommand : kSubcommands) {
        std::unique_ptr<Command> command = subcommand.make();
        CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary)->footer("");
        Options options(*parser);
        command->declare(options);
        if (std::ranges::count(kTakeSymbols, std::string_view(subcommand.name)) > 0)
            options.add("--symbols", symbolFolders, "A folder to search for PDBs; may be repeated");
        commands.emplace_back(parser, std::move(command));
    }

    if (meansOpen(arguments))
        arguments.insert(arguments.begin(), "open");
    const std::string first = arguments.front();
    try {
        std::ranges::transform(arguments, arguments.begin(), asLiteral);
        std::ranges::reverse(arguments);  // as CLI11 wants them
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return ExitStatus::Fine;
    } catch (const CLI::ParseError& error) {
        complain(app.get_subcommands().empty()
                     ? text("{} is neither a command nor a file; `dxlens --help` lists the commands", first)
                     : text("{}; see `dxlens {} --help`", error.what(), first));
        return ExitStatus::Unusable;
    }

    const auto chosen = std::ranges::find_if(commands, [](const auto& command) { return command.first->parsed(); });
    Error unusableSymbols = hlsl::useSymbols(std::move(symbolFolders));
    Expected<ExitStatus> status = unusableSymbols ? std::move(unusableSymbols) : chosen->second->run();
    if (!status) {
        complain(messageOf(status.takeError()));
        return ExitStatus::Unusable;
    }
    return *status;
}

/// Output that was cut short must not pass for a result.
ExitStatus flushOutput(ExitStatus status) {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0)
        return status;
    complain("standard output could not be written; check the free space where it leads");
    return ExitStatus::Unusable;
}

}  // namespace

std::string_view programVersion() {
    return DXLENS_VERSION;
}

// The members of Options are here so that no other file has to compile CLI11.

void Options::flag(const std::string& names, bool& target, const std::string& help) {
    app_->add_flag(names, target, help);
}

void Options::add(const std::string& names, std::string& target, const std::string& help, Need need) {
    app_->add_option(names, target, help)->required(need == kRequired);
}

void Options::add(const std::string& names, std::vector<std::string>& target, const std::string& help, Need need) {
    app_->add_option(names, target, help)->required(need == kRequired)->allow_extra_args(!names.starts_with('-'));
}

void Options::add(const std::string& names, uint32_t& target, const std::string& help, Need need) {
    app_->add_option(names, target, help)->required(need == kRequired);
}

void Options::add(const std::string& names, std::optional<uint32_t>& target, const std::string& help) {
    app_->add_option_function<uint32_t>(names, [&target](const uint32_t& value) { target = value; }, help);
}

void Options::addSeveral(const std::string& names, std::vector<std::string>& target, const std::string& help) {
    app_->add_option(names, target, help);
}

void Options::footer(const std::string& help) {
    app_->footer(help);
}

}  // namespace dxlens::cli

int main(int argc, char** argv) {
    std::vector<std::string> arguments = dxlens::platform::startProgram(argc, argv);
    if (dxlens::platform::kIsWindows)
        arguments = dxlens::expandWildcards(arguments);
    const dxlens::cli::ExitStatus status = dxlens::cli::run(std::move(arguments));
    return static_cast<int>(dxlens::cli::flushOutput(status));
}
