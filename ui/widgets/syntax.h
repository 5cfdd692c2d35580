#pragma once

#include "ui/picture/color.h"
#include "ui/picture/geometry.h"

#include <vector>

namespace dxlens::ui {

/// Of one line: the initializer of a table can fill megabytes.
inline constexpr size_t kMostDrawnCharacters = 2000;

enum class Language : uint8_t { Ir, Hlsl, Spirv };

struct Token {
    std::string_view text;
    Role role = Role::Text;
};

/// Every character of one line, in pieces that point into it. A `%value` or `@global` is one piece.
std::vector<Token> tokenize(std::string_view line, Language language);

/// In the current font, at a place on screen. Gives the width.
float drawCode(Point topLeft, std::string_view line, Language language);

}  // namespace dxlens::ui
