#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <string>
#include <string_view>

// Names in a shader can hold anything, and a terminal obeys some characters instead of showing them.
namespace dxlens {

/// Spells out control characters and those that turn the writing direction, as in "\u001b", which keeps JSON valid and
/// its values the same. Bytes that are not UTF-8 become "\x9b". Tabs and line ends stay.
std::string printable(std::string_view characters);

/// The same without a copy, for long listings.
void forEachPrintablePiece(std::string_view characters, llvm::function_ref<void(std::string_view)> use);

/// Also spells out tabs and line ends.
std::string printableLine(std::string_view characters);

}  // namespace dxlens
