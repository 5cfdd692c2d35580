#include "core/run/runner.h"

#include "core/run/child.h"
#include "core/run/messages.h"

#include <llvm/ADT/StringRef.h>

namespace dxlens::run {

RunRequest RunRequest::unpatched() const {
    RunRequest request = *this;
    request.passes.clear();
    return request;
}

bool isChosenDevice(std::string_view choice, size_t position, std::string_view name) {
    size_t number = 0;
    return llvm::StringRef(choice).getAsInteger(10, number) ? llvm::StringRef(name).contains_insensitive(choice)
                                                            : number == position;
}

bool canRunOnOneThread(std::string_view device) {
    return device.starts_with("llvmpipe");
}

Expected<RunResult> runInChild(RunRequest request, scenario::Scenario scenario,
                               std::span<const dxil::ShaderPtr> shaders) {
    Phase reached = Phase::Starting;
    return runInChildUntil(reached, std::move(request), std::move(scenario), shaders);
}

Expected<RunResult> runInChildUntil(Phase& reached, RunRequest request, scenario::Scenario scenario,
                                    std::span<const dxil::ShaderPtr> shaders) {
    const ChildSetting setting{.argument = request.usesOneThread ? kOneThreadArgument : "", .reached = &reached};
    DXLENS_ASSIGN(const ByteBuffer reply, askChild(std::move(request), std::move(scenario), shaders, setting));
    return decode<RunResult>(reply);
}

Expected<std::vector<DeviceSummary>> listDevicesInChild() {
    DXLENS_ASSIGN(const ByteBuffer reply, askChildForDevices());
    return decode<std::vector<DeviceSummary>>(reply);
}

}  // namespace dxlens::run
