#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace dxlens::ui {

/// What a colour is for. The theme says what it looks like; drawing code never names an RGB value.
enum class Role : uint8_t {
    None,        ///< draws nothing
    Background,  ///< behind a picture
    Panel,       ///< the side panels, and cards within a picture
    Cell,        ///< an empty slot of a grid or ruler
    Border,      ///< grid lines and outlines
    Text,
    DimText,    ///< labels, units and axes
    FaintText,  ///< hatching, and what is switched off
    Accent,
    Neutral,  ///< a block that has no name to take a hue from, such as a header
    Error,
    Warning,
    Success,
    Added,
    Removed,
    Changed,
    Model,  ///< figures that come from a model of Intel's compiler
    Keyword,
    Type,
    Number,
    String,
    Comment,
    Function,
    Hue,  ///< see hueOf
};

/// `Role::Error`, `hueOf(name)`, `hueOf(name).soft()` or `soft(Role::Added)`.
struct Color {
    Role role = Role::None;
    uint8_t hue = 0;
    bool isInk = false;
    float strength = 1;     ///< the opacity
    uint32_t nameHash = 0;  ///< of the name that the hue is of, for a HueTable

    constexpr Color(Role colorRole = Role::None) : role(colorRole) {}

    constexpr explicit operator bool() const { return role != Role::None; }
    constexpr Color faded(float factor) const {
        Color color = *this;
        color.strength *= factor;
        return color;
    }
    /// A fill that Role::Text can be read on. The full colour is for borders, wires, swatches and text.
    constexpr Color soft() const { return faded(0.38F); }
    /// A fill for what is present but unused.
    constexpr Color faint() const { return faded(0.12F); }
    /// For text: a pale hue moves towards the colour of text, so that it can be read.
    constexpr Color ink() const {
        Color color = *this;
        color.isInk = true;
        return color;
    }
    friend bool operator==(const Color&, const Color&) = default;
};

constexpr Color soft(Color color) {
    return color.soft();
}
constexpr Color faint(Color color) {
    return color.faint();
}

inline constexpr uint8_t kHueCount = 9;

/// The colour of a semantic, resource or export in every view, from a palette that colour-blind readers can tell
/// apart. Case is ignored; "TEXCOORD", "TEXCOORD0" and "TEXCOORD0-3" agree, and TEXCOORD1 differs from them.
Color hueOf(std::string_view name);
/// The palette in order, for things that are numbered instead of named, such as views or streams.
Color hueAt(size_t index);

}  // namespace dxlens::ui
