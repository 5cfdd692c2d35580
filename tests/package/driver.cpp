#include "core/patch/driver.h"

using namespace dxlens;

Expected<dxil::ShaderPtr> useDriver(const std::vector<dxil::ShaderPtr>& shaders) {
    Expected<patch::Result> result = patch::applyPatches(shaders, "repack,view=1");
    if (!result)
        return result.takeError();
    return result->shaders.at(0);
}
