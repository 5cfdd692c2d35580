// dxlens-window: what `dxlens` starts for the window and for `shot`, so that its other commands link no graphics.
#include "app/window/launch.h"
#include "core/support/printable.h"

#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/raw_ostream.h>
#include <map>

namespace dxlens::window {
namespace {

Expected<Launch> parse(std::span<char*> arguments) {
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
        else if (key == "names")
            launch.listsNames = true;
        else if (fields.contains(key))
            *fields.at(key) = value;
        else
            return failure("dxlens-window is started by dxlens; run `dxlens {}` instead", argument.str());
    }
    if (!launch.theme.empty() && launch.theme != "dark" && launch.theme != "light")
        return failure("--theme {}: there is no such theme; choose dark or light", launch.theme);
    return launch;
}

Error run(std::span<char*> arguments) {
    DXLENS_ASSIGN(const Launch launch, parse(arguments));
    return launch.output.empty() && !launch.listsNames ? runWindow(launch) : takeShot(launch);
}

}  // namespace
}  // namespace dxlens::window

int main(int argc, char** argv) {
    const llvm::InitLLVM utf8Arguments(argc, argv);
    llvm::Error error = dxlens::window::run(std::span(argv, argc).subspan(1));
    if (!error)
        return 0;
    llvm::errs() << "dxlens: " << dxlens::printable(dxlens::messageOf(std::move(error))) << '\n';
    return 2;
}
