#include "ui/shell/commands.h"

#include "core/support/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <imgui_internal.h>
#include <llvm/ADT/StringExtras.h>
#include <span>

namespace dxlens::ui {
namespace {

constexpr const char* kPalettePopup = "palette";
constexpr size_t kMostMatches = 14;

/// A title can be a path, in which ImGui would hide whatever follows "##".
std::string withoutIdMarks(std::string title) {
    for (size_t at = title.find("##"); at != std::string::npos; at = title.find("##", at))
        title.insert(++at, " ");
    return title;
}

/// Gives whether it was chosen.
bool drawMenuItem(const Command& command) {
    const bool isChosen = ImGui::MenuItem(withoutIdMarks(command.title).c_str(), shortcutText(command.shortcut).c_str(),
                                          command.isChecked, command.isEnabled);
    nameLastItem(text("menu/{}/{}", command.menu, command.title));
    for (const auto& [line, role] : {std::pair(command.detail, Role::DimText), {command.whyNot, Role::Warning}}) {
        if (line.empty())
            continue;
        ImGui::SetCursorPos({ImGui::GetCursorPosX() + px(12), ImGui::GetCursorPosY() - px(4)});
        label(line, role, Font::Small);
    }
    return isChosen;
}

/// `commands` all lie in the menu `path`, directly or in one of its submenus.
const Command* drawMenu(std::span<const Command> commands, const std::string& path) {
    const Command* chosen = nullptr;
    while (!commands.empty()) {
        const Command& first = commands.front();
        if (first.startsGroup && !path.empty() && ImGui::GetCursorPosY() > ImGui::GetFrameHeight())
            ImGui::Separator();
        size_t count = 1;
        if (first.menu != path) {
            const std::string submenu = first.menu.substr(0, first.menu.find('/', path.size() + 1));
            while (count < commands.size() && commands[count].menu.starts_with(submenu))
                ++count;
            const std::string title = submenu.substr(path.empty() ? 0 : path.size() + 1);
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            nameRect("menu/" + submenu, {corner.x, corner.y, px(textWidth(title)), ImGui::GetFontSize()});
            if (ImGui::BeginMenu(title.c_str())) {
                if (const Command* inner = drawMenu(commands.first(count), submenu))
                    chosen = inner;
                ImGui::EndMenu();
            }
        } else if (!path.empty() && drawMenuItem(first)) {
            chosen = &first;
        }
        commands = commands.subspan(count);
    }
    return chosen;
}

std::string fullTitle(const Command& command) {
    return command.menu.empty() ? command.title
                                : text("{}: {}", command.menu.substr(command.menu.rfind('/') + 1), command.title);
}

}  // namespace

std::string shortcutText(int shortcut) {
    if (shortcut == 0)
        return {};
    const auto key = static_cast<ImGuiKey>(shortcut & ~ImGuiMod_Mask_);
    llvm::StringRef name = key == ImGuiKey_Equal ? "+" : key == ImGuiKey_Minus ? "−" : ImGui::GetKeyName(key);
    name.consume_back("Arrow");
    return text("{}{}{}{}", (shortcut & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "",
                (shortcut & ImGuiMod_Alt) != 0 ? "Alt+" : "", (shortcut & ImGuiMod_Shift) != 0 ? "Shift+" : "",
                name.str());
}

const Command* drawMenus(const std::vector<Command>& commands) {
    return drawMenu(commands, {});
}

std::vector<const Command*> pressedShortcuts(const std::vector<Command>& commands) {
    std::vector<const Command*> pressed;
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        return pressed;
    for (const Command& command : commands)
        if (command.shortcut != 0 && ImGui::Shortcut(command.shortcut, ImGuiInputFlags_RouteGlobal) &&
            command.isEnabled)
            pressed.push_back(&command);
    return pressed;
}

void Palette::show(std::vector<Command> jumps) {
    wantsToOpen_ = true;
    jumps_ = std::move(jumps);
    query_.clear();
    highlighted_ = 0;
}

std::vector<const Command*> Palette::matches(const std::vector<Command>& commands) const {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(query_, words);
    std::vector<const Command*> found;
    for (const std::vector<Command>* list : {&commands, &jumps_})
        for (const Command& command : *list) {
            const std::string title = fullTitle(command);
            const auto isInTitle = [&](llvm::StringRef word) {
                return llvm::StringRef(title).contains_insensitive(word);
            };
            if (command.isEnabled && llvm::all_of(words, isInTitle))
                found.push_back(&command);
        }
    // The shortest title that holds the words is the likeliest one: "%1" before "%12".
    if (!words.empty())
        std::ranges::stable_sort(found, {}, [](const Command* command) { return command->title.size(); });
    found.resize(std::min(found.size(), kMostMatches));
    return found;
}

const Command* Palette::draw(const std::vector<Command>& commands) {
    if (std::exchange(wantsToOpen_, false))
        ImGui::OpenPopup(kPalettePopup);
    if (!ImGui::IsPopupOpen(kPalettePopup))
        return nullptr;
    ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2, px(70)}, ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({px(600), 0});
    if (!ImGui::BeginPopup(kPalettePopup))
        return nullptr;
    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    if (textField("Command\t", query_, 0, "A command, file, entry point, semantic, resource or %value"))
        highlighted_ = 0;
    const std::vector<const Command*> found = matches(commands);
    const Command* chosen = nullptr;
    if (found.empty()) {
        label("Nothing matches.", Role::DimText);
    } else {
        const size_t up = ImGui::IsKeyPressed(ImGuiKey_UpArrow) ? found.size() - 1 : 0;
        highlighted_ = (highlighted_ + up + (ImGui::IsKeyPressed(ImGuiKey_DownArrow) ? 1 : 0)) % found.size();
        if (wasEnterPressed())
            chosen = found[highlighted_];
    }
    for (const auto [index, command] : llvm::enumerate(found)) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const std::string keys = shortcutText(command->shortcut);
        const float left = corner.x + ImGui::GetContentRegionAvail().x - px(textWidth(keys));
        ImGui::PushID(static_cast<int>(index));
        if (listItem("palette\t" + fullTitle(*command), index == highlighted_))
            chosen = command;
        ImGui::PopID();
        drawText({left, corner.y}, keys, Role::DimText);
    }
    if (chosen || ImGui::IsKeyPressed(ImGuiKey_Escape))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

}  // namespace dxlens::ui
