#include "ui/lessons/step_dialog.h"

#include "core/support/files.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/text.h"

#include <imgui_internal.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace dxlens::ui {
namespace {

void captionedField(std::string_view name, std::string_view caption, std::string& value) {
    label(caption, Role::DimText, Font::Small);
    textField(text("step/{}\t", name), value, 0);
}

Expected<size_t> startLessonAt(const std::string& chosen, const std::string& path, const LessonStep& step) {
    if (path != chosen && llvm::sys::fs::exists(path))  // the browser has asked only about `chosen`
        return failure("{}: exists; add the step to it, or choose another name", path);
    DXLENS_TRY(startLesson(path, step));
    return 1;
}

}  // namespace

void StepDialog::show(const Context& context, Workspace& workspace) {
    const Pipeline* pipeline = workspace.active();
    const Tab* tab = workspace.currentTab();
    if (!pipeline || !tab)
        return;
    const Place& place = workspace.place();
    Form form = {.screen = {pipeline->recipe, place.member, place.entry, std::string(tab->id), context.controls.seen},
                 .hasUnsavedEdits = !workspace.unsavedIn(*pipeline).empty() || pipeline->editedScenario};
    if (std::vector<Request> none; tab->model)
        form.hasUnsavedEdits |= workspace.frameFor(*tab, none).whatIf != nullptr;
    // The next machine has other devices.
    std::erase_if(form.screen.controls,
                  [](const auto& control) { return control.second.empty() || control.first == "Device"; });
    for (const CanvasState* canvas : context.drawnCanvases()) {
        if (const Region* region = regionOf(*canvas, workspace.selection().subject)) {
            form.screen.marks.point = region->name;
            form.facts = region->explain ? region->explain().facts : std::vector<Fact>();
            for (const Region& other : canvas->picture.regions())
                if (other.subject == region->subject)
                    form.namesOfSelection.push_back(other.name);
            form.hiding = Hiding::FromSelection;
            break;
        }
    }
    if (const std::optional<Form> last = std::exchange(escaped_, std::nullopt))
        for (std::string Form::* words : {&Form::text, &Form::question, &Form::stated, &Form::choices, &Form::because})
            form.*words = (*last).*words;
    form_ = std::move(form);
}

LessonStep StepDialog::Form::step() const {
    const bool isStated = fact >= facts.size();
    LessonStep made = {.text = text,
                       .question = question,
                       .source = isStated ? LessonStep::Source::Stated : LessonStep::Source::Fact,
                       .answer = isStated ? stated : facts[fact].label,
                       .because = because,
                       .before = screen,
                       .after = screen};
    for (const llvm::StringRef choice : llvm::split(choices, ';'))
        if (!choice.trim().empty())
            made.choices.push_back(choice.trim().str());
    if (!question.empty() && hiding == Hiding::Selection)
        made.before.marks = {.covers = namesOfSelection};
    else if (!question.empty() && hiding == Hiding::FromSelection)
        made.before.marks = {.covers = namesOfSelection, .coverFrom = screen.marks.point};
    return made;
}

void StepDialog::draw(Workspace& workspace, Deferred& deferred) {
    if (!beginDialog("lesson step", form_.has_value(), 620))
        return;
    Form& form = form_.value();
    if (ImGui::IsKeyPressed(ImGuiKey_Escape))
        ImGui::ClearActiveID();  // before a field sees the key, and takes its typing back
    paragraph("Add this screen to a lesson", Role::Text, Font::Title);
    paragraph(form.screen.marks.point.empty()
                  ? "Nothing is selected. Select a part of the picture first to point at it, or to ask about it."
                  : text("The step points at {}.", form.screen.marks.point),
              Role::DimText);
    if (form.hasUnsavedEdits)
        banner("A step opens the files as they are on disk, so it will not show your edits.", Role::Warning);
    captionedField("Text", "What the student reads", form.text);
    captionedField("Question", "The question; leave it empty for a step that only shows", form.question);
    if (!form.question.empty())
        drawAnswer(form);
    if (!form.problem.empty())
        banner(form.problem, Role::Error);
    ImGui::Dummy({0, px(4)});
    drawButtons(form, workspace, deferred);
    ImGui::EndPopup();
}

void StepDialog::drawAnswer(Form& form) {
    std::vector<std::string> answers;
    for (const Fact& fact : form.facts)
        answers.push_back(text("{}: {}", fact.label, fact.value));
    answers.emplace_back("one that I type");
    dropdown("step\tAnswer", form.fact, answers);
    if (form.fact == form.facts.size()) {
        sameLineOrWrap();
        textField("step/Stated\t", form.stated, 0);
    }
    if (!form.screen.marks.point.empty())
        segmented("step\tHide", form.hiding, {"nothing", "the selection", "it and what follows"});
    captionedField("Choices", "Choices, with semicolons between them; without any, the student types", form.choices);
    captionedField("Because", "The explanation that follows the answer", form.because);
}

void StepDialog::drawButtons(const Form& form, Workspace& workspace, Deferred& deferred) {
    const bool lacksAnswer = !form.question.empty() && form.step().answer.empty();
    const std::string_view whyNot = lacksAnswer ? "Type the answer first." : "";
    const auto choose = [&](ChooseFile choice, bool isNew) {
        choice.use = [this, isNew](const std::string& path) -> Expected<std::string> { return save(path, isNew); };
        deferred.emplace_back([&workspace, choice] { workspace.apply(choice); });
        ImGui::CloseCurrentPopup();  // for as long as the browser is open
    };
    if (!lastLesson_.empty()) {
        if (primaryButton(text("step\tAdd to {}", fileName(lastLesson_)), whyNot))
            deferred.emplace_back([this, &workspace] {
                if (std::string message = save(lastLesson_, false); !message.empty())
                    workspace.toasts.push_back({std::move(message)});
            });
        sameLineOrWrap();
    }
    if (button("step\tStart a new lesson…", whyNot))
        choose({"Save the new lesson", ChooseFile::Purpose::Save, text("My lesson{}", kLessonSuffix)}, true);
    sameLineOrWrap();
    if (button("step\tAdd to a lesson…", whyNot))
        choose({.title = "The lesson to add the step to", .beside = lastLesson_}, false);
    sameLineOrWrap();
    if (button("step\tCancel"))
        deferred.emplace_back([this] { form_.reset(); });
    if (Context::current().takeEscape())
        deferred.emplace_back([this] { escaped_ = std::exchange(form_, std::nullopt); });
}

std::string StepDialog::save(const std::string& chosen, bool isNew) {
    if (!form_)
        return {};
    const bool keepsName = !isNew || llvm::StringRef(chosen).ends_with_insensitive(kLessonSuffix);
    const std::string path = keepsName ? chosen : text("{}{}", chosen, kLessonSuffix);
    Expected<size_t> count = isNew ? startLessonAt(chosen, path, form_->step()) : appendStep(path, form_->step());
    if (!count) {
        form_->problem = messageOf(count.takeError());
        return {};
    }
    form_.reset();
    lastLesson_ = path;
    return text("Saved as step {} of {}", *count, path);
}

}  // namespace dxlens::ui
