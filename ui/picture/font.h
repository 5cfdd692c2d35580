#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dxlens::ui {

enum class Font : uint8_t {
    Body,       ///< 14 units
    Small,      ///< 12
    Tiny,       ///< 10: the axes of dense grids
    Bold,       ///< 14
    Title,      ///< 17, bold
    Mono,       ///< 13
    SmallMono,  ///< 11
};

/// The size of the font's em square, in picture units.
float emSize(Font font);
bool isMono(Font font);
bool isBold(Font font);
/// From the lowest descender to the highest ascender, which is how ImGui measures a font.
float glyphHeight(Font font);
/// The height that one line of a label needs.
float lineHeight(Font font);
/// From the fonts' own metrics, so a layout needs no ImGui and is the same on screen and in an export.
float textWidth(std::string_view characters, Font font = Font::Body);
/// Font::Small, or Font::Tiny where the text would be too wide in that.
Font smallFontFor(std::string_view characters, float width);
/// The text, cut short with an ellipsis if it is too wide; empty if not one character fits.
std::string elided(std::string_view characters, float width, Font font = Font::Body);
/// A name without spaces on as many lines as it needs, up to `mostLines`. It breaks between the words of "CamelCase" or
/// "SNAKE_CASE" where it can. Only the last line can be too wide.
std::vector<std::string> brokenName(std::string_view name, float width, Font font, size_t mostLines);

}  // namespace dxlens::ui
