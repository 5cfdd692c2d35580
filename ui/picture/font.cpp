#include "ui/picture/font.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

// The advances of Ubuntu Regular from ' ' to '~', in thousandths of an em.
constexpr std::array<uint16_t, 95> kAdvances = {
    231, 276, 418, 667, 564, 858, 666, 241, 324, 324, 480, 564, 246, 299, 246, 384, 564, 564, 564,
    564, 564, 564, 564, 564, 564, 564, 246, 246, 564, 564, 564, 404, 950, 663, 643, 620, 713, 571,
    537, 672, 705, 269, 500, 629, 519, 871, 728, 778, 608, 778, 629, 532, 565, 688, 656, 929, 631,
    598, 573, 329, 384, 329, 564, 492, 376, 522, 589, 465, 589, 559, 386, 578, 571, 253, 253, 522,
    273, 861, 574, 590, 589, 589, 386, 446, 402, 574, 502, 777, 511, 497, 471, 333, 279, 333, 564};
constexpr float kBoldWidening = 1.035F;
constexpr float kMonoAdvance = 0.6F;
constexpr float kOtherAdvance = 0.68F;
constexpr std::string_view kEllipsis = "…";

bool continuesCharacter(char byte) {
    return (static_cast<uint8_t>(byte) & 0xC0) == 0x80;
}

/// Of the character that `rest` starts with, in ems.
float advanceOf(std::string_view rest, Font font) {
    if (continuesCharacter(rest.front()))
        return 0;
    if (isMono(font))
        return kMonoAdvance;
    const size_t position = static_cast<uint8_t>(rest.front() - ' ');
    if (position >= kAdvances.size())
        return rest.starts_with(kEllipsis) ? 1 : rest.starts_with("·") ? 0.25F : kOtherAdvance;
    return kAdvances[position] / 1000.0F * (isBold(font) ? kBoldWidening : 1);
}

/// In bytes.
size_t lengthThatFits(std::string_view characters, float width, Font font) {
    float left = width / emSize(font);
    size_t length = 0;
    for (; length < characters.size(); ++length) {
        left -= advanceOf(characters.substr(length), font);
        if (left < 0)
            break;
    }
    return length;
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
    return glyphHeight(font) / (isMono(font) ? 1.257F : 1.121F);
}

float lineHeight(Font font) {
    return glyphHeight(font) + (isMono(font) ? 1 : 3);
}

float textWidth(std::string_view characters, Font font) {
    float ems = 0;
    for (; !characters.empty(); characters.remove_prefix(1))
        ems += advanceOf(characters, font);
    return ems * emSize(font);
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
