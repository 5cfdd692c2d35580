#include "app/cli/commands.h"
#include "app/cli/window_options.h"

namespace dxlens::cli {
namespace {

class ShotCommand final : public Command {
public:
    void declare(Options& options) override {
        window_.declare(options);
        options.add("-o,--output", output_, "A .png of the window, an .svg of the view's pictures, or an .html report");
        options.add("--size", size_, "The window's size before scaling; 1600x900 by default");
        options.add("--scale", scale_, "For a .png: as on a HiDPI monitor, such as 2");
        options.add("--click", clicks_, "A control or a part of a picture to click first; may be repeated");
        options.add("--hover", hover_, "For a .png: where the mouse rests in the end");
        options.flag("--names", listsNames_, "List what can be clicked");
        options.footer("Example: dxlens shot a.vs.dxil a.ps.dxil --view signatures -o a.png");
    }

    Expected<ExitStatus> run() override {
        if (output_.empty() && !listsNames_)
            return failure("shot needs -o with the name of the picture, or --names");
        std::vector<std::string> arguments = {"output=" + output_, "size=" + size_, "scale=" + scale_,
                                              "hover=" + hover_};
        for (const std::string& name : clicks_)
            arguments.push_back("click=" + name);
        if (listsNames_)
            arguments.emplace_back("names");
        return window_.launch(std::move(arguments));
    }

private:
    WindowOptions window_;
    std::string output_;
    std::string size_;
    std::string scale_;
    std::vector<std::string> clicks_;
    std::string hover_;
    bool listsNames_ = false;
};

}  // namespace

std::unique_ptr<Command> makeShotCommand() {
    return std::make_unique<ShotCommand>();
}

}  // namespace dxlens::cli
