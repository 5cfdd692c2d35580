#pragma once

#include "core/support/bytes.h"
#include "tests/support/data.h"

#include <llvm/Support/raw_ostream.h>

namespace dxlens::fuzz {

inline void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

/// All of a process's inputs share one folder.
inline std::string asFile(std::string_view name, Bytes contents) {
    static const test::ScratchFolder kFolder;
    const std::string path = kFolder.path(name);
    std::error_code code;
    llvm::raw_fd_ostream(path, code) << asText(contents);
    return path;
}

}  // namespace dxlens::fuzz
