#include "ui/picture/font.h"

#include <array>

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
    float left = (width - textWidth(kEllipsis, font)) / emSize(font);
    size_t kept = 0;
    while (kept < characters.size() && (left -= advanceOf(characters.substr(kept), font)) >= 0)
        ++kept;
    return kept == 0 ? std::string() : std::string(characters.substr(0, kept)).append(kEllipsis);
}

}  // namespace dxlens::ui
