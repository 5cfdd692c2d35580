#pragma once

#include "core/patch/driver.h"
#include "core/project/describe.h"
#include "core/scenario/scenario.h"

namespace dxlens::cli {

struct ScenarioInput {
    scenario::Scenario scenario;
    std::vector<dxil::ShaderPtr> shaders;
};

/// One scenario file, or shaders for which one is generated that suits `passes`.
Expected<ScenarioInput> loadScenarioInput(const std::vector<std::string>& files,
                                          const project::ApplicationFiles& library, const std::string& passes);
/// `shaders`, with those in `files` in their places.
Expected<std::vector<dxil::ShaderPtr>> withOtherBuild(std::span<const dxil::ShaderPtr> shaders,
                                                      const std::vector<std::string>& files);
Error checkWaveSize(uint32_t lanes);

}  // namespace dxlens::cli
