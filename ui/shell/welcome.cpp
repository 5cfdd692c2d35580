#include "ui/shell/welcome.h"

#include "core/support/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

constexpr float kWelcomeWidth = 860;
constexpr float kWelcomeGap = 10;

const std::vector<Problem>& problems() {
    static const std::vector<Problem> kProblems = {
        {"PSO creation fails",
         "See which stages do not link, and what the root signature lacks.",
         {"examples/link_mismatch.vs.dxil", "examples/link_mismatch.ps.dxil"},
         "pipeline",
         "check.md"},
        {"The GPU hangs in DispatchRays",
         "Trace the rays on the CPU, and catch the one that goes wrong.",
         {"problems/hang/two_records.run.json"},
         "run",
         "hang.md",
         {{"Find faults", "on"}, {"Compare with", "no comparison"}}},
        {"This pixel is NaN",
         "Find the line that makes the NaN, and step through that pixel.",
         {"problems/nan/ball.run.json"},
         "run",
         "nan.md",
         {{"Find faults", "on"}, {"Compare with", "no comparison"}}},
        {"Did my change cost anything?",
         "Compare instructions, live values and registers with the last build.",
         {"problems/cost/before/denoise.ps.dxil", "problems/cost/after/denoise.ps.dxil"},
         "cost",
         "cost.md"},
    };
    return kProblems;
}

void drawProblems(float width, WelcomeChoice& choice) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Size card = {(width - px(kWelcomeGap)) / 2, px(width < px(600) ? 126 : 106)};
    for (size_t index = 0; index < problems().size(); ++index) {
        const Problem& problem = problems()[index];
        const size_t row = index / 2;
        const Panel panel(std::string(problem.title).c_str(),
                          {corner.x + static_cast<float>(index % 2) * (card.width + px(kWelcomeGap)),
                           corner.y + static_cast<float>(row) * (card.height + px(kWelcomeGap)), card.width,
                           card.height},
                          Role::Panel, {14, 11}, ImGuiWindowFlags_NoScrollbar);
        paragraph(problem.title, Role::Text, Font::Bold);
        paragraph(problem.detail, Role::DimText);
        if (link(text("{}\tShow me an example", problem.title)))
            choice.toShow = &problem;
        sameLineOrWrap();
        if (link(text("{}\tRead how", problem.title)))
            choice.toRead = &problem;
    }
}

void drawCommandLinks(std::span<const Command> commands, std::string_view menu, std::string_view title, float width,
                      WelcomeChoice& choice) {
    const float left = ImGui::GetCursorPosX();
    const size_t columns = menu == "File/Recent" ? 1 : 3;
    size_t count = 0;
    for (const Command& command : commands) {
        if (command.menu != menu)
            continue;
        if (count == 0)
            heading(title);
        if (count % columns != 0)
            ImGui::SameLine(left + width * static_cast<float>(count % columns) / static_cast<float>(columns));
        if (link("welcome\t" + command.title))
            choice.command = &command;
        ++count;
    }
}

}  // namespace

WelcomeChoice drawWelcome(std::span<const Command> commands) {
    WelcomeChoice choice;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float width = std::min(room.x, px(kWelcomeWidth));
    const float margin = std::max((room.x - width) / 2, 1.0F);
    ImGui::Dummy({0, std::max((room.y - px(600)) / 3, 0.0F)});
    ImGui::Indent(margin);
    label("What do you want to do?", Role::Text, Font::Title);
    paragraph(
        "Drop compiled shaders, a folder, an HLSL file or a scenario on this window. No capture or GPU is needed.",
        Role::DimText);
    for (const Command& command : commands) {
        if (command.menu != "File" || !command.title.starts_with("Open"))
            continue;
        const bool isFirst = &command == commands.data();
        if (!isFirst)
            sameLineOrWrap();
        if (isFirst ? primaryButton(command.title) : button(command.title))
            choice.command = &command;
    }
    heading("Solve a problem");
    drawProblems(width, choice);
    drawCommandLinks(commands, "Learn/Lessons", "Take a lesson", width, choice);
    drawCommandLinks(commands, "Learn/Exercises", "Try an exercise", width, choice);
    drawCommandLinks(commands, "File/Recent", "Recent", width, choice);
    ImGui::Unindent(margin);
    return choice;
}

}  // namespace dxlens::ui
