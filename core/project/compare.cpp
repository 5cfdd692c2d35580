#include "core/project/compare.h"

#include "core/diff/folders.h"

namespace dxlens::project {

Expected<diff::ShaderDiff> compare(const ShaderInFile& before, const ShaderInFile& after) {
    DXLENS_ASSIGN(diff::ShaderDiff result, diff::compare(*before.shader, *after.shader));
    DXLENS_TRY(within(text("{} or {}", before.shader->path, after.shader->path),
                      diff::addLooseRootSignatures(before.looseRootSignatures(), after.looseRootSignatures(), result)));
    return result;
}

}  // namespace dxlens::project
