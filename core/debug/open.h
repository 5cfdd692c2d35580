#pragma once

#include "core/debug/session.h"
#include "core/run/runner.h"

namespace dxlens::debug {

using SessionPtr = std::shared_ptr<const Session>;

/// A scenario whose invocations can be recorded one after another.
class Debuggee {
public:
    /// It patches the shaders as the request says. Those that it leaves alone keep their debug information.
    static Expected<Debuggee> prepare(const run::RunRequest& request, const scenario::Scenario& scenario,
                                      std::span<const dxil::ShaderPtr> shaders);

    Expected<SessionPtr> open(const Target& target) const;
    Expected<Target> findWriter(const std::string& resource, size_t byte) const;

private:
    run::Program program_;
    cpu::Options options_;
};

}  // namespace dxlens::debug
