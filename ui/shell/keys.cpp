#include "ui/shell/keys.h"

#include "core/support/text.h"

namespace dxlens::ui {

std::string keysPage(const std::vector<Command>& commands) {
    std::string page = R"(# Keys

| In | Keys | Action |
| --- | --- | --- |
| Anywhere | Escape | Close the menu, search, message, page, presentation, selection or lesson that is on top |
| A search | Enter or F3, with Shift | The next match, the one before |
| A picture | Ctrl+wheel, drag | Zoom, pan |
| Debug | F10, F11, Shift+F11, Shift+F10 | Step over, into, out, back |
| Debug | F8, Shift+F8 | Run to the next break, or to the one before |
| A presentation | Right, Down, Space or Page Down | Reveal the answer, or go on |
| A presentation | Left, Up or Page Up | Go back |
)";
    for (const Command& command : commands)
        if (command.shortcut != 0)
            // What Undo and Redo are about holds a name of the user's, which is no Markdown.
            page += text("| {} menu | {} | {} |\n", command.menu, shortcutText(command.shortcut),
                         command.menu == "Edit" ? command.title.substr(0, command.title.find(' ')) : command.title);
    return page;
}

}  // namespace dxlens::ui
