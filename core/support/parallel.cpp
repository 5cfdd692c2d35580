#include "core/support/parallel.h"

#include <llvm/Support/Parallel.h>

namespace dxlens {

void forEachInParallel(size_t count, llvm::function_ref<void(size_t)> work) {
    if (count == 1)
        work(0);
    else
        llvm::parallelFor(0, count, work);
}

}  // namespace dxlens
