#pragma once

#include "core/support/error.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens {

/// In a folder and all those below it, sorted; links are not followed. `extensions` are in lower case, with their dots.
std::vector<std::string> filesWithExtension(const std::string& folder, llvm::ArrayRef<llvm::StringRef> extensions);

/// A folder that is removed with the object, along with all that is in it.
class TemporaryFolder {
public:
    TemporaryFolder() = default;
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    /// Its name starts with `prefix`.
    Error create(std::string_view prefix);
    std::string path(std::string_view name) const;

private:
    std::string folder_;
};

}  // namespace dxlens
