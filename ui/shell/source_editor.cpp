#include "ui/shell/source_editor.h"

#include "core/support/files.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <cmath>
#include <imgui_internal.h>
#include <imgui_stdlib.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

constexpr float kGutter = 44;

/// Gives whether the targets should be compiled now.
bool drawTargets(std::vector<hlsl::Target>& targets) {
    bool isCommitted = false;
    const auto field = [&](size_t row, std::string_view name, std::string& value, float width) {
        textField(text("target {}/{}\t", row, name), value, width, name);
        isCommitted |= ImGui::IsItemDeactivatedAfterEdit();
        ImGui::SameLine(0, px(4));
    };
    for (size_t row = 0; row < targets.size(); ++row) {
        field(row, "profile", targets[row].profile, 80);
        field(row, "entry", targets[row].entry, 150);
        field(row, "flags", targets[row].flags, std::max(ImGui::GetContentRegionAvail().x / px(1) - 34, 60.0F));
        if (button(text("target {}\t×", row), targets.size() == 1 ? "A source needs one target." : "")) {
            targets.erase(targets.begin() + static_cast<ptrdiff_t>(row));
            return true;
        }
    }
    return isCommitted;
}

int moveCaret(ImGuiInputTextCallbackData* data) {
    uint32_t& line = *static_cast<uint32_t*>(data->UserData);
    if (line == 0)
        return 0;
    const std::string_view characters(data->Buf, data->BufTextLen);
    size_t start = 0;
    for (; line > 1; --line)
        start = std::min(characters.find('\n', start), characters.size() - 1) + 1;
    line = 0;
    data->CursorPos = data->SelectionStart = data->SelectionEnd = static_cast<int>(start);
    return 0;
}

/// ImGui's field, made fit for a document. `line` is where the caret should go, or 0.
void editDocument(const char* label, SourceDocument& document, float height, uint32_t& line) {
    const ImGuiID id = ImGui::GetID(label);
    // The field keeps copies of the text and writes them back, even after the document has taken another from disk.
    if (ImGuiInputTextState* state = ImGui::GetInputTextState(id);
        state && document.characters != std::string_view(state->TextA.Data, state->TextLen))
        state->ReloadUserBufAndKeepSelection();
    if (ImGuiInputTextDeactivatedState& left = ImGui::GetCurrentContext()->InputTextDeactivatedState; left.ID == id)
        left.ID = 0;
    // On Escape it would go back to the text that it had when it was clicked, so it must not see that key.
    const bool isLeaving = ImGui::GetActiveID() == id && ImGui::IsKeyPressed(ImGuiKey_Escape);
    if (isLeaving)
        ImGui::SetKeyOwner(ImGuiKey_Escape, ImGui::GetID("leave"), ImGuiInputFlags_LockUntilRelease);
    if (line != 0)
        ImGui::SetKeyboardFocusHere();
    ImGui::InputTextMultiline(label, &document.characters, {-FLT_MIN, height},
                              ImGuiInputTextFlags_CallbackAlways | (line == 0 ? ImGuiInputTextFlags_AllowTabInput : 0),
                              moveCaret, &line);
    if (isLeaving && ImGui::GetActiveID() == id)
        ImGui::ClearActiveID();
}

std::string captionOf(const hlsl::Message& message) {
    return message.file.empty() ? message.text : text("{}:{}: {}", fileName(message.file), message.line, message.text);
}

Color markOf(const std::vector<hlsl::Message>& messages, const std::string& path, uint32_t line) {
    Color mark;
    for (const hlsl::Message& message : messages)
        if (message.line == line && message.file == path && mark != Role::Error)
            mark = message.isError ? Role::Error : Role::Warning;
    return mark;
}

}  // namespace

void SourceEditor::drawToolbar(Workspace& workspace, SourceDocument& document, Deferred& deferred) {
    if (primaryButton("Save and compile"))
        deferred.emplace_back([this, &workspace] { save(workspace); });
    sameLineOrWrap();
    if (document.isOvertaken()) {
        if (button("Replace the file"))
            deferred.emplace_back([this, &workspace] { save(workspace, true); });
        sameLineOrWrap();
    }
    if (button("Revert", document.isEdited() || document.isOvertaken() ? "" : "There are no unsaved edits."))
        document.revert();
    sameLineOrWrap();
    if (button("Add a stage"))
        targets_.push_back({"ps_6_6"});
    sameLineOrWrap();
    drawSearch(document);
    sameLineOrWrap();
    const bool isCompiled = workspace.active()->contents->badFiles.empty();
    if (document.isEdited())
        badge("unsaved", Role::Changed);
    else
        badge(isCompiled ? "compiled" : "not compiled", isCompiled ? Role::Success : Role::Error);
}

void SourceEditor::drawSearch(const SourceDocument& document) {
    const bool isEdited = searched_ != document.characters;
    if (isEdited) {
        searched_ = document.characters;
        const auto lines = llvm::split(searched_, '\n');
        searchedLines_.assign(lines.begin(), lines.end());
    }
    const SearchedText whole = {searchedLines_.size(),
                                [&](size_t line) -> std::string_view { return searchedLines_[line]; }};
    if (isEdited)
        search_.findMatches({&whole, 1});
    revealsMatch_ = search_.draw({&whole, 1});
}

void SourceEditor::draw(Workspace& workspace, Deferred& deferred) {
    const Pipeline& pipeline = *workspace.active();
    const std::string& path = pipeline.recipe.files.front();
    const Contents& contents = *pipeline.contents;
    SourceDocument& document = workspace.sourceOf(pipeline);
    const std::vector<hlsl::Target>& chosen =
        pipeline.recipe.targets.empty() ? contents.targets : pipeline.recipe.targets;
    if (std::exchange(pipeline_, pipeline.id) != pipeline.id || chosenTargets_ != chosen)
        targets_ = chosenTargets_ = chosen;

    drawToolbar(workspace, document, deferred);
    if (drawTargets(targets_))
        deferred.emplace_back([&workspace, targets = targets_] { workspace.setTargets(targets); });
    if (document.isOvertaken())
        banner(
            "The file has changed on disk since you began editing. Replace it with your text, or revert to its text.",
            Role::Warning);
    if (!document.problem().empty() && document.problem() != contents.errors())
        banner(document.problem(), Role::Error);
    if (!contents.badFiles.empty() && contents.messages.empty())
        banner(contents.errors(), Role::Error);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    float below = 0;
    for (const hlsl::Message& message : contents.messages)
        below += px(8 + lineHeight(Font::Body) *
                            std::ceil(px(textWidth(captionOf(message)) * 1.1F) / std::max(room.x - px(80), 1.0F)));
    drawText(pipeline, document, std::max(room.y - std::min(below, room.y / 3), px(80)));
    if (!contents.messages.empty())
        drawMessages(contents, path, workspace, deferred);
}

void SourceEditor::drawText(const Pipeline& pipeline, SourceDocument& document, float height) {
    const ScopedFont face(Font::Mono);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const std::string id = text("##{}", pipeline.id);
    const ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID(id.c_str()));
    ImGui::SetCursorScreenPos({corner.x + px(kGutter), corner.y});
    // ImGui edits the text but cannot colour it, so its own is invisible and ours is drawn in the same place.
    ImGui::PushStyleColor(ImGuiCol_Text, packed(Role::None));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, packed(Role::Panel));
    editDocument(id.c_str(), document, height, wantedLine_);
    ImGui::PopStyleColor(2);
    nameLastItem("source");

    ImGuiWindow* outer = ImGui::GetCurrentWindow();
    ImGuiWindow& field = *outer->DC.ChildWindows.back();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const bool isEditing = state && ImGui::IsItemActive();
    const float left = field.Pos.x + padding.x - (isEditing ? state->Scroll.x : 0);
    ImDrawList* const outerList = std::exchange(outer->DrawList, field.DrawList);
    float top = field.Pos.y + padding.y - field.Scroll.y;
    if (const std::optional<Search::Match> match = search_.current(); match && revealsMatch_)
        ImGui::SetScrollY(&field, std::max(0.0F, ImGui::GetFontSize() * static_cast<float>(match->line) - height / 3));
    std::map<size_t, Color> matches;
    search_.addMarks(0, matches);
    uint32_t number = 0;
    for (const llvm::StringRef line : llvm::split(document.characters, '\n')) {
        const Rect row = {corner.x, top, field.InnerRect.Max.x - corner.x, ImGui::GetFontSize()};
        top += row.height;
        ++number;
        if (row.bottom() < corner.y || row.y > corner.y + height)
            continue;
        const Color mark = markOf(pipeline.contents->messages, pipeline.recipe.files.front(), number);
        field.DrawList->PushClipRect({corner.x, corner.y}, {row.right(), corner.y + height});
        fillRect(row, matches.contains(number - 1) ? matches[number - 1] : mark.faded(0.16F));
        ui::drawText({row.x, row.y}, text("{:>4}", number), mark ? mark : Role::FaintText);
        field.DrawList->PushClipRect(field.InnerRect.Min, field.InnerRect.Max, true);
        drawCode({left, row.y}, line, Language::Hlsl);
        field.DrawList->PopClipRect();
        field.DrawList->PopClipRect();
    }
    outer->DrawList = outerList;
}

void SourceEditor::drawMessages(const Contents& contents, const std::string& path, Workspace& workspace,
                                Deferred& deferred) {
    ImGui::BeginChild("messages");
    for (const auto [index, message] : llvm::enumerate(contents.messages)) {
        label(message.isError ? "error" : "warning", message.isError ? Role::Error : Role::Warning);
        ImGui::SameLine(px(64));
        const bool isClicked = link(text("message {}\t{}", index, captionOf(message)));
        nameLastItem(text("messages/{}", index));
        if (!isClicked || message.file.empty())
            continue;
        if (message.file != path)
            deferred.emplace_back([&workspace, file = message.file] { workspace.open({file}); });
        else
            jumpTo(message.line);
    }
    ImGui::EndChild();
}

void SourceEditor::save(Workspace& workspace, bool mayReplace) {
    const Pipeline* pipeline = workspace.active();
    if (!pipeline || !pipeline->recipe.isSource())
        return;  // a shortcut in the same frame has led elsewhere
    if (pipeline->id == pipeline_ && targets_ != chosenTargets_)
        workspace.setTargets(targets_);
    workspace.save({pipeline->id, Unsaved::Kind::Source}, mayReplace);
}

}  // namespace dxlens::ui
