#include "core/chips/compile.h"

#include "core/chips/chips.h"
#include "core/chips/reply.h"
#include "core/run/child.h"

namespace dxlens::chips {

Expected<Compiled> compileScenario(const CompileRequest& request, const scenario::Scenario& scenario,
                                   std::span<const dxil::ShaderPtr> shaders) {
    const Chip* chip = findChip(request.gpu);
    run::ChildSetting setting{.argument = request.wantsAssembly ? kAssemblyArgument : kCompileArgument};
    if (chip) {
        DXLENS_ASSIGN(setting.environment, environmentFor(*chip));
    }
    const run::RunRequest asked{.passes = request.passes,
                                .device = chip ? std::string(chip->name) : request.gpu,
                                .timeLimitSeconds = request.timeLimitSeconds,
                                .validates = request.validates};
    DXLENS_ASSIGN(const ByteBuffer reply, run::askChild(asked, scenario, shaders, setting));
    return decodeReply(reply);
}

}  // namespace dxlens::chips
