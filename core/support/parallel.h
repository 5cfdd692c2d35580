#pragma once

#include <cstddef>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace dxlens {

/// Calls `work` for 0 to `count` - 1 on all cores, and returns when all are done. One item starts no thread.
void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work);

}  // namespace dxlens
