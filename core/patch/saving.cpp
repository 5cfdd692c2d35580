#include "core/patch/saving.h"

#include "core/support/files.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>

namespace dxlens::patch {

const OutputFile* findChangedFile(std::span<const OutputFile> outputs) {
    for (const OutputFile& output : outputs) {
        if (!llvm::sys::fs::is_regular_file(output.path))
            continue;
        const std::optional<ByteBuffer> old = llvm::expectedToOptional(readFile(output.path));
        if (!old || !std::ranges::equal(*old, output.contents))
            return &output;
    }
    return nullptr;
}

}  // namespace dxlens::patch
