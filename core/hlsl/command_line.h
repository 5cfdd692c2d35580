#pragma once

#include "core/hlsl/compiler.h"

namespace dxlens::hlsl {

/// What the `dxc` command in a comment asks for, with its `harmlessFlags`. The profile is empty if there is none.
Target targetOfComment(std::string_view comment);

/// Splits as a Windows command line does.
std::vector<std::string> wordsOf(llvm::StringRef command);
/// So that `wordsOf` gives it back as one word.
std::string asOneWord(llvm::StringRef word);

/// One for each `dxc` command in the source's comments; a line may have several, with semicolons between them.
std::vector<Target> targetsInComments(std::string_view source);
/// The end of a profile that nothing states.
inline constexpr std::string_view kGuessedModel = "_6_6";
/// One for each function that looks like an entry point, with `main` first.
std::vector<Target> targetsInCode(std::string_view source);

}  // namespace dxlens::hlsl
