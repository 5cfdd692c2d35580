#pragma once

#include <functional>
#include <string>
#include <vector>

namespace dxlens::ui {

/// Menus, shortcuts and the palette are all made from one list of these.
struct Command {
    std::string menu;  ///< "File", or "File/Recent" for a submenu; empty for one that only the palette offers
    std::string title;
    int shortcut = 0;  ///< an ImGuiKeyChord
    std::function<void()> run;
    bool isEnabled = true;
    bool isChecked = false;
    bool startsGroup = false;
    std::string detail;  ///< what it does, for a line below the title
    std::string whyNot;  ///< why it is not enabled, for another
};

/// "Ctrl+Shift+P".
std::string shortcutText(int shortcut);

/// Gives the command that the user chose, or null.
const Command* drawMenus(const std::vector<Command>& commands);
/// A slow frame can catch several.
std::vector<const Command*> pressedShortcuts(const std::vector<Command>& commands);

/// Finds commands, and things to jump to, by a few typed letters.
class Palette {
public:
    /// `jumps` are offered after the commands.
    void show(std::vector<Command> jumps);
    const Command* draw(const std::vector<Command>& commands);

private:
    std::vector<const Command*> matches(const std::vector<Command>& commands) const;

    bool wantsToOpen_ = false;
    std::vector<Command> jumps_;
    std::string query_;
    size_t highlighted_ = 0;
};

}  // namespace dxlens::ui
