#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Controls give true when the user has changed or pressed them. A control's `name` is its caption, its ID and the name
// that tests and `shot --click` find it by; a part of one is found as "name/part". Any string is safe. To tell equal
// captions apart, or to show none, put a scope in front: "row 3\tRemove" shows "Remove" and is found as "row 3/Remove",
// and "Mode\t" shows no caption and is found as "Mode".
namespace dxlens::ui {

/// Keeps the next control on this line if it fits there, else lets it wrap: put it between the controls of a toolbar.
void sameLineOrWrap();
/// For a widget that is about to take this many pixels: starts a new line if sameLineOrWrap left it too few.
void makeRoom(float width);

/// With a `whyDisabled`, it is dimmed and says that in a tooltip.
bool button(std::string_view name, std::string_view whyDisabled = {});
/// The one button that the user most likely wants.
bool primaryButton(std::string_view name, std::string_view whyDisabled = {});
/// Text that can be clicked.
bool link(std::string_view name);
/// Puts the text on the clipboard, and says that it did.
bool copyButton(std::string_view name, const std::function<std::string()>& contents);
bool toggle(std::string_view name, bool& value);
/// A number between the buttons "name/-" and "name/+"; "name" is its text field.
bool stepper(std::string_view name, uint32_t& value, uint32_t least, uint32_t most);
/// `width` is in picture units; 0 fills the line.
bool textField(std::string_view name, std::string& value, float width = 200, std::string_view hint = {});
/// A row that is as wide as the window.
bool listItem(std::string_view name, bool isSelected, bool isDimmed = false);

/// A few choices side by side, each found as "name/choice".
bool segmented(std::string_view name, size_t& chosen, const std::vector<std::string>& choices);
/// Many choices in a list that "name" opens, each found as "name/choice".
bool dropdown(std::string_view name, size_t& chosen, const std::vector<std::string>& choices);

/// For an enumeration or integer whose values count from 0.
template <class Choice>
bool segmented(std::string_view name, Choice& chosen, const std::vector<std::string>& choices) {
    auto position = static_cast<size_t>(chosen);
    const bool changed = segmented(name, position, choices);
    chosen = static_cast<Choice>(position);
    return changed;
}
template <class Choice>
bool dropdown(std::string_view name, Choice& chosen, const std::vector<std::string>& choices) {
    auto position = static_cast<size_t>(chosen);
    const bool changed = dropdown(name, position, choices);
    chosen = static_cast<Choice>(position);
    return changed;
}

/// Either of the two keys, in this frame.
bool wasEnterPressed(bool repeats = false);

}  // namespace dxlens::ui
