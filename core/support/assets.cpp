#include "core/support/assets.h"

#include "core/support/files.h"
#include "core/support/output_files.h"
#include "core/support/paths.h"

namespace dxlens {

std::string assetPath(std::string_view name) {
    static const std::string kRoot = absolutePath(folderOf(folderOf(siblingProgram("dxlens"))));
    return pathIn(kRoot, text("share/dxlens/{}", name));
}

}  // namespace dxlens
