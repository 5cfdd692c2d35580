#pragma once

#include "core/debug/trace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace dxlens::debug {

/// A run's writes, with words for what each event stored.
struct WordedWrites {
    llvm::ArrayRef<ResourceWrite> writes;
    llvm::function_ref<std::string(uint32_t event)> wordsFor;
};

struct MisplacedWrite {
    const ResourceWrite* write = nullptr;
    /// The write to the same bytes that it used to come before; null if it did not go to these bytes at all.
    const ResourceWrite* overtaken = nullptr;
};

/// The first write of `after` that may leave other bytes than `before` does, though both store the same values. It goes
/// by the bytes themselves, since stores of other widths, atomics and other views all spell one address differently.
std::optional<MisplacedWrite> firstMisplacedWrite(WordedWrites before, WordedWrites after);

}  // namespace dxlens::debug
