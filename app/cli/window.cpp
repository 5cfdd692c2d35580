#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "app/cli/window_options.h"
#include "core/dxil/symbols.h"
#include "core/support/platform/platform.h"

namespace dxlens::cli {
namespace {

class WindowCommand final : public Command {
public:
    void declare(Options& options) override { window_.declare(options); }
    Expected<ExitStatus> run() override {
        if (!platform::isStartedFromDesktop())
            return window_.launch();
        platform::leaveConsole();
        return window_.launch({"desktop"});
    }

private:
    WindowOptions window_;
};

}  // namespace

void WindowOptions::declare(Options& options) {
    options.add("FILE", files_, "Shaders, folders, HLSL files, a scenario or a workspace; without any, the examples");
    options.add(
        "--view", view_,
        "overview, signatures, pipeline, viewid, records, urb, stack, graph, code, diff, run, debug, cost or source");
    options.add("--patch", patches_, "Passes to apply, as for `dxlens patch`");
    options.add("--theme", theme_, "dark or light");
    options.add("--device", device_, "The Vulkan device that draws, as `dxlens devices` lists them");
    addLibraryOptions(options, applicationFiles_);
}

Expected<ExitStatus> WindowOptions::launch(std::vector<std::string> more) const {
    more.insert(more.end(), {"view=" + view_, "patch=" + patches_, "theme=" + theme_, "device=" + device_,
                             "local-root-signature=" + applicationFiles_.localRootSignatureFile,
                             "state-object=" + applicationFiles_.stateObjectFile});
    for (const std::string& file : files_)
        more.push_back("file=" + file);
    for (const std::string& folder : dxil::symbolFolders())
        more.push_back("symbols=" + folder);
    return runSibling("dxlens-window", more);
}

std::unique_ptr<Command> makeWindowCommand() {
    return std::make_unique<WindowCommand>();
}

}  // namespace dxlens::cli
