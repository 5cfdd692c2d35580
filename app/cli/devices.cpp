#include "app/cli/commands.h"
#include "core/report/run.h"

#include "core/devices/devices.h"
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

class DevicesCommand final : public Command {
public:
    void declare(Options& options) override {
        options.flag("--json", asJson_, "Print one JSON object for each device");
        options.footer("`dxlens run --device` takes a device's number, or part of its name.");
    }

    Expected<ExitStatus> run() override {
        std::string whyNoVulkan;
        const std::vector<run::DeviceSummary> devices = devices::listDevices(&whyNoVulkan);
        if (!whyNoVulkan.empty())
            complain(whyNoVulkan);
        for (size_t number = 0; number < devices.size(); ++number) {
            print(asJson_ ? toLine(report::deviceJson(devices[number], number))
                          : report::deviceText(devices[number], number));
        }
        return ExitStatus::Fine;
    }

private:
    bool asJson_ = false;
};

}  // namespace

std::unique_ptr<Command> makeDevicesCommand() {
    return std::make_unique<DevicesCommand>();
}

}  // namespace dxlens::cli
