#include "core/debug/open.h"

#include "core/debug/writer.h"
#include "core/devices/reference.h"

namespace dxlens::debug {

Expected<Debuggee> Debuggee::prepare(const run::RunRequest& request, const scenario::Scenario& scenario,
                                     std::span<const dxil::ShaderPtr> shaders) {
    Debuggee debuggee;
    DXLENS_ASSIGN(debuggee.program_, devices::prepare(request, scenario, shaders));
    for (dxil::ShaderPtr& shader : debuggee.program_.shaders)
        shader = withDebugInformation(shader);
    debuggee.options_ = devices::optionsFor(request);
    debuggee.options_.sanitizes = false;
    return debuggee;
}

Expected<SessionPtr> Debuggee::open(const Target& target) const {
    DXLENS_ASSIGN(Trace trace, record(program_, target, options_));
    if (trace.events.empty())
        return failure("{} ran no instruction{}{}", target.label(), trace.notes.empty() ? "" : ". ",
                       trace.notes.empty() ? "" : trace.notes.front());
    return std::make_shared<const Session>(std::move(trace));
}

Expected<Target> Debuggee::findWriter(const std::string& resource, size_t byte) const {
    return debug::findWriter(program_, resource, byte, options_);
}

}  // namespace dxlens::debug
