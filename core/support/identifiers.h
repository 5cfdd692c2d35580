#pragma once

#include <llvm/ADT/StringExtras.h>

namespace dxlens {

/// Of a name in HLSL or C.
inline bool isNameCharacter(char character) {
    return llvm::isAlnum(character) || character == '_';
}

}  // namespace dxlens
