#include "ui/picture/font.h"

#include "ui/picture/font_files.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace dxlens::ui {
namespace {

constexpr std::string_view kEllipsis = "…";

/// Takes the first character off `rest`, or one byte that is not UTF-8.
char32_t takeCharacter(std::string_view& rest) {
    const auto* start = reinterpret_cast<const llvm::UTF8*>(rest.data());
    const llvm::UTF8* end = start;
    llvm::UTF32 character = 0;
    const bool isValid =
        llvm::convertUTF8Sequence(&end, start + rest.size(), &character, llvm::strictConversion) == llvm::conversionOK;
    rest.remove_prefix(isValid ? end - start : 1);
    return isValid ? character : FontMetrics::kPlaceholder;
}

/// In bytes.
size_t lengthThatFits(std::string_view characters, float width, Font font) {
    const FontMetrics& metrics = metricsOf(font);
    float left = width / glyphHeight(font);
    for (std::string_view rest = characters; !rest.empty();) {
        const size_t length = characters.size() - rest.size();
        left -= metrics.advanceOf(takeCharacter(rest));
        if (left < 0)
            return length;
    }
    return characters.size();
}

bool startsWord(char previous, char character) {
    return previous == '_' || (llvm::isLower(previous) && llvm::isUpper(character));
}

/// Where to end the first line of a name that is too wide; 0 if not one character fits.
size_t breakIn(std::string_view name, float width, Font font) {
    for (size_t end = lengthThatFits(name, width, font); end > 0; --end)
        if (end < name.size() && startsWord(name[end - 1], name[end]))
            return end;
    // Even lines read better than a full one and a stub.
    const float whole = textWidth(name, font);
    return lengthThatFits(name, std::min(width, whole / std::ceil(whole / width) + emSize(font) / 2), font);
}

}  // namespace

bool isMono(Font font) {
    return font == Font::Mono || font == Font::SmallMono;
}

bool isBold(Font font) {
    return font == Font::Bold || font == Font::Title;
}

float glyphHeight(Font font) {
    constexpr std::array<float, 7> kHeights = {16, 14, 11, 16, 19, 16, 14};
    return kHeights[static_cast<size_t>(font)];
}

float emSize(Font font) {
    return glyphHeight(font) / metricsOf(font).emsPerHeight;
}

float lineHeight(Font font) {
    return glyphHeight(font) + (isMono(font) ? 1 : 3);
}

float textWidth(std::string_view characters, Font font) {
    const FontMetrics& metrics = metricsOf(font);
    float heights = 0;
    while (!characters.empty())
        heights += metrics.advanceOf(takeCharacter(characters));
    return heights * glyphHeight(font);
}

Font smallFontFor(std::string_view characters, float width) {
    return textWidth(characters, Font::Small) <= width ? Font::Small : Font::Tiny;
}

std::string elided(std::string_view characters, float width, Font font) {
    constexpr float kRounding = 0.05F;
    if (textWidth(characters, font) <= width + kRounding)
        return std::string(characters);
    const size_t kept = lengthThatFits(characters, width - textWidth(kEllipsis, font), font);
    return kept == 0 ? std::string() : std::string(characters.substr(0, kept)).append(kEllipsis);
}

std::vector<std::string> brokenName(std::string_view name, float width, Font font, size_t mostLines) {
    std::vector<std::string> lines;
    while (lines.size() + 1 < mostLines && textWidth(name, font) > width) {
        const size_t end = breakIn(name, width, font);
        if (end == 0)
            break;
        lines.emplace_back(name.substr(0, end));
        name.remove_prefix(end);
    }
    lines.emplace_back(name);
    return lines;
}

}  // namespace dxlens::ui
