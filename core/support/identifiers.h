#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dxlens {

/// Of a name in HLSL or C.
inline bool isNameCharacter(char character) {
    return llvm::isAlnum(character) || character == '_';
}

/// Not as a part of a longer name.
inline bool mentionsWord(llvm::StringRef source, llvm::StringRef word) {
    for (size_t at = source.find(word); at != llvm::StringRef::npos; at = source.find(word, at + 1))
        if ((at == 0 || !isNameCharacter(source[at - 1])) &&
            (at + word.size() == source.size() || !isNameCharacter(source[at + word.size()])))
            return true;
    return false;
}

}  // namespace dxlens
