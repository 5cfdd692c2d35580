// dxlens-window: what `dxlens` starts for the window and for `shot`, so that its other commands link no graphics.
#include "app/window/launch.h"
#include "core/hlsl/slim_pdb.h"
#include "core/support/platform/platform.h"
#include "core/support/printable.h"

#include <cstdio>
#include <llvm/Support/FileSystem.h>
#include <map>

namespace dxlens::window {
namespace {

/// dxlens passes this if it has no console to show an error in.
constexpr llvm::StringRef kFromDesktop = "desktop";

Expected<Launch> parse(std::span<const std::string> arguments) {
    Launch launch;
    const std::map<llvm::StringRef, std::string*> fields = {
        {"view", &launch.view},
        {"patch", &launch.patches},
        {"local-root-signature", &launch.applicationFiles.localRootSignatureFile},
        {"state-object", &launch.applicationFiles.stateObjectFile},
        {"theme", &launch.theme},
        {"device", &launch.device},
        {"output", &launch.output},
        {"size", &launch.size},
        {"scale", &launch.scale},
        {"hover", &launch.hover},
    };
    for (const llvm::StringRef argument : arguments) {
        const auto [key, value] = argument.split('=');
        if (key == "file" || key == "click")
            (key == "file" ? launch.files : launch.clicks).push_back(value.str());
        else if (key == "symbols")
            launch.symbolFolders.push_back(value.str());
        else if (key == "names")
            launch.listsNames = true;
        else if (fields.contains(key))
            *fields.at(key) = value;
        else if (argument == kFromDesktop)
            continue;
        else if (llvm::sys::fs::exists(argument))  // from "Open with", or dropped on the program's icon
            launch.files.push_back(argument.str());
        else
            return failure("dxlens-window is started by dxlens; run `dxlens {}` instead", argument.str());
    }
    if (!launch.theme.empty() && launch.theme != "dark" && launch.theme != "light")
        return failure("--theme {}: there is no such theme; choose dark or light", launch.theme);
    return launch;
}

Error run(std::span<const std::string> arguments) {
    DXLENS_ASSIGN(const Launch launch, parse(arguments));
    DXLENS_TRY(hlsl::useSymbols(launch.symbolFolders));
    return launch.output.empty() && !launch.listsNames ? runWindow(launch) : takeShot(launch);
}

void report(Error error, std::span<const std::string> arguments) {
    const std::string message = printable(messageOf(std::move(error)));
    if (platform::isStartedFromDesktop() || llvm::is_contained(arguments, kFromDesktop))
        platform::showError(message);
    else
        std::fputs(text("dxlens: {}\n", message).c_str(), stderr);
}

}  // namespace
}  // namespace dxlens::window

int main(int argc, char** argv) {
    const std::vector<std::string> arguments = dxlens::platform::startProgram(argc, argv);
    llvm::Error error = dxlens::window::run(arguments);
    if (!error)
        return 0;
    dxlens::window::report(std::move(error), arguments);
    return 2;
}
