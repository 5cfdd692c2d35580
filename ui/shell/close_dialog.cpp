#include "ui/shell/close_dialog.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include "ui/widgets/panel.h"

namespace dxlens::ui {
namespace {

std::string questionAbout(Unsaved::Kind kind, const std::string& name) {
    if (kind == Unsaved::Kind::Source)
        return text("Save your edits of {}?", name);
    return text("Save the {} of {}?", kind == Unsaved::Kind::Scenario ? "edited scenario" : "state object", name);
}

}  // namespace

void CloseDialog::draw(Workspace& workspace, Deferred& deferred) {
    const std::optional<Unsaved> work = workspace.question();
    if (!work)
        problem_.clear();
    if (!beginDialog("unsaved work", work.has_value(), 520))
        return;
    drawQuestion(work.value(), workspace, deferred);
    ImGui::EndPopup();
}

void CloseDialog::drawQuestion(Unsaved work, Workspace& workspace, Deferred& deferred) {
    const Pipeline& pipeline = *workspace.pipelineWith(work.pipeline);
    const bool isSource = work.kind == Unsaved::Kind::Source;
    const bool replaces = isSource && workspace.sourceOf(pipeline).isOvertaken();
    paragraph(questionAbout(work.kind, pipeline.recipe.name), Role::Text, Font::Title);
    paragraph(pipeline.recipe.files.front(), Role::DimText);
    if (replaces)
        banner("The file has changed on disk since you began editing. Replace puts your text in its place.",
               Role::Warning);
    if (!problem_.empty())
        banner(problem_, Role::Error);
    ImGui::Dummy({0, px(4)});

    const auto answer = [&](std::function<void()> action) {
        deferred.push_back(std::move(action));
        problem_.clear();
        ImGui::CloseCurrentPopup();
    };
    const bool takesKeys = !ImGui::IsWindowAppearing();
    // Enter never replaces what someone else has written.
    if (primaryButton(replaces ? "unsaved\tReplace" : "unsaved\tSave") || (!replaces && takesKeys && wasEnterPressed()))
        answer([&workspace, work, replaces] { workspace.save(work, replaces); });
    ImGui::SameLine();
    if (button("unsaved\tDiscard"))
        answer([&workspace, work] { workspace.agreeToDiscard(work); });
    ImGui::SameLine();
    if (button("unsaved\tCancel") || (takesKeys && ImGui::IsKeyPressed(ImGuiKey_Escape, false)))
        answer([&workspace] { workspace.cancelClosing(); });
}

}  // namespace dxlens::ui
