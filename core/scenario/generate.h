#pragma once

#include "core/patch/driver.h"
#include "core/scenario/scenario.h"

#include "core/scenario/builtin/space.h"
#include <span>

namespace dxlens::scenario {

/// A scenario for shaders that come without one, with seeded contents for every resource, and a mesh or a scene. It is
/// always the same for the same shaders. A missing stage gets its stand-in when the scenario runs. A draw has the view
/// that `steps` pin.
Expected<Scenario> generateScenario(std::span<const dxil::ShaderPtr> shaders,
                                    const raytracing::ApplicationState& application = {},
                                    std::span<const patch::Step> steps = {});

/// Rewrites the bound constants whose names say that they describe the camera. False if there are none.
bool moveCamera(Scenario& scenario, std::span<const dxil::ShaderPtr> shaders, const Camera& camera);

}  // namespace dxlens::scenario
