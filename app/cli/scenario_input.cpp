#include "app/cli/scenario_input.h"

#include "app/cli/command.h"
#include "core/devices/devices.h"
#include "core/project/resolve.h"
#include "core/run/data_files.h"
#include "core/scenario/generate.h"
#include "core/support/files.h"

namespace dxlens::cli {
namespace {

/// A scenario is told from a shader by its name or by its opening brace.
bool isScenario(const std::string& path) {
    if (project::isJsonPath(path))
        return true;
    Expected<std::string> contents = readTextFile(path);
    if (contents)
        return llvm::StringRef(*contents).ltrim().starts_with("{");
    llvm::consumeError(contents.takeError());
    return false;
}

}  // namespace

Expected<ScenarioInput> loadScenarioInput(const std::vector<std::string>& files,
                                          const project::ApplicationFiles& library, const std::string& passes) {
    DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseStepsIfAny(passes));
    const project::Description description = {
        .files = files, .isScenario = isScenario(files.front()), .applicationFiles = library};
    if (description.isScenario && files.size() > 1)
        return failure("{}: a scenario names its own shaders; give no other file with it", files.front());
    const project::Resolved resolved = resolve(description);
    complainOfEach(resolved.remarks);
    DXLENS_TRY(resolved.requireApplication());
    ScenarioInput input;
    if (resolved.scenario) {
        input.scenario = *resolved.scenario;
        DXLENS_TRY(within(files.front(), run::loadFiles(input.scenario)));
        DXLENS_ASSIGN(input.shaders, within(files.front(), resolved.shaderOfEachFile()));
        return input;
    }
    DXLENS_ASSIGN(input.shaders, resolved.shaderOfEachFile());
    DXLENS_ASSIGN(input.scenario, within(files.front(), scenario::generateScenario(
                                                            input.shaders, resolved.settings.application, steps)));
    return input;
}

Expected<std::vector<dxil::ShaderPtr>> withOtherBuild(std::span<const dxil::ShaderPtr> shaders,
                                                      const std::vector<std::string>& files) {
    DXLENS_ASSIGN(const auto others, project::resolve({.files = files}).shaderOfEachFile());
    return devices::withReplaced(shaders, others);
}

Error checkWaveSize(uint32_t lanes) {
    if (lanes != 0 && (lanes < 4 || lanes > 128 || !std::has_single_bit(lanes)))
        return failure("--wave takes 4, 8, 16, 32, 64 or 128, not {}", lanes);
    return Error::success();
}

}  // namespace dxlens::cli
