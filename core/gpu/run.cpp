#include "core/gpu/run.h"

#include "core/gpu/launch.h"

namespace dxlens::gpu {

Expected<run::RunResult> run(const Device& device, const run::Program& program,
                             std::optional<scenario::Extent> loggedRay) {
    if (std::holds_alternative<scenario::GraphLaunch>(program.scenario.work))
        return failure("a work graph has no Vulkan form, so {} cannot run it; use --device cpu", device.name());
    Launch launch(device, program);
    DXLENS_TRY(launch.begin());
    if (const auto* work = std::get_if<scenario::Draw>(&program.scenario.work))
        return draw(launch, *work);
    if (const auto* work = std::get_if<scenario::Trace>(&program.scenario.work))
        return trace(launch, *work, loggedRay);
    return dispatch(launch, std::get<scenario::Dispatch>(program.scenario.work));
}

}  // namespace dxlens::gpu
