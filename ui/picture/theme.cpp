#include "ui/picture/theme.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dxlens::ui {
namespace {

/// 0xRRGGBB in the dark theme and in the light one.
using Shades = std::array<uint32_t, 2>;

// Okabe and Ito's palette, extended and then moved until every pair stays apart in each kind of colour blindness.
constexpr std::array<Shades, kHueCount> kHues = {{
    {0x40CAFF, 0x3997F6},
    {0xFF900F, 0xE77F03},
    {0x2DB77D, 0x099956},
    {0xD494C3, 0xBF5A9E},
    {0xF0E455, 0xAFC506},
    {0x585CDF, 0x2D36CC},
    {0xE05F34, 0xC24A08},
    {0x9CF0E4, 0x29D5D6},
    {0xA85FC8, 0x76308F},
}};

Shades shadesOf(Color color) {
    switch (color.role) {
    case Role::None:
    case Role::Background: return {0x14171D, 0xFFFFFF};
    case Role::Panel: return {0x1C2028, 0xF3F5F8};
    case Role::Cell: return {0x242934, 0xE8EBF0};
    case Role::Border: return {0x353C4A, 0xCDD3DC};
    case Role::Text: return {0xE8EBF1, 0x1A1F29};
    case Role::DimText: return {0x9BA5B7, 0x535E70};
    case Role::FaintText: return {0x636D80, 0x8F99A8};
    case Role::Accent: return {0x5EA4FF, 0x1763D0};
    case Role::Neutral: return {0x8692A8, 0x78849A};
    case Role::Error:
    case Role::Removed: return {0xFF6E6E, 0xCB2431};
    case Role::Warning:
    case Role::Changed: return {0xF5BD4F, 0x9E6500};
    case Role::Success:
    case Role::Added: return {0x4FD6B0, 0x08805F};
    case Role::Model: return {0xBC9BFA, 0x7343CF};
    case Role::Keyword: return {0xC99BF5, 0x8434BD};
    case Role::Type: return {0x5FC9C0, 0x0B7580};
    case Role::Number: return {0xEDB27A, 0xA6500A};
    case Role::String: return {0xA5D482, 0x3B7519};
    case Role::Comment: return {0x7C879B, 0x687385};
    case Role::Function: return {0x7DB8FF, 0x1559BD};
    case Role::Hue: break;
    }
    return kHues[color.hue % kHueCount];
}

}  // namespace

Rgba resolve(Color color, Theme theme) {
    uint32_t rgb = shadesOf(color)[static_cast<size_t>(theme)];
    if (color.isInk && color.role == Role::Hue) {
        const auto quarter = [](uint32_t shade) { return shade >> 2 & 0x3F3F3F; };
        const uint32_t textQuarters = theme == Theme::Light ? 2 : 1;
        rgb = (4 - textQuarters) * quarter(rgb) +
              textQuarters * quarter(shadesOf(Role::Text)[static_cast<size_t>(theme)]);
    }
    float opacity = color ? std::clamp(color.strength, 0.0F, 1.0F) : 0;
    if (theme == Theme::Light)
        opacity = std::pow(opacity, 1.2F);  // the light theme's darker inks need thinner washes
    return {static_cast<uint8_t>(rgb >> 16), static_cast<uint8_t>(rgb >> 8), static_cast<uint8_t>(rgb),
            static_cast<uint8_t>(std::lround(opacity * 255))};
}

}  // namespace dxlens::ui
