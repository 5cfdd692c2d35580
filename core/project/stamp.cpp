#include "core/project/stamp.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>

namespace dxlens::project {

FileStamp stampOf(const std::string& path) {
    llvm::sys::fs::file_status status;
    if (llvm::sys::fs::status(path, status))
        return {path};
    return {path, status.getLastModificationTime().time_since_epoch().count(), status.getSize()};
}

bool anyChanged(const std::vector<FileStamp>& stamps) {
    return std::ranges::any_of(stamps, [](const FileStamp& stamp) { return stampOf(stamp.path) != stamp; });
}

}  // namespace dxlens::project
