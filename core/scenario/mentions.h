#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <string_view>

namespace dxlens::scenario {

/// Whether a name has one of the words, in any case; meshes, stand-ins and generated contents guess by it. The words
/// have spaces between them.
inline bool mentions(std::string_view name, std::string_view words) {
    return llvm::any_of(llvm::split(words, ' '),
                        [&](llvm::StringRef word) { return llvm::StringRef(name).contains_insensitive(word); });
}

}  // namespace dxlens::scenario
