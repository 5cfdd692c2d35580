#include "core/support/assets.h"

#include "core/support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace dxlens {

std::string assetPath(std::string_view name) {
    namespace path = llvm::sys::path;
    llvm::SmallString<256> asset = path::parent_path(path::parent_path(siblingProgram("dxlens")));
    path::append(asset, "share", "dxlens", name);
    return asset.str().str();
}

}  // namespace dxlens
