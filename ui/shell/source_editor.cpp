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

SourceEditor::Document& SourceEditor::documentOf(const Pipeline& pipeline) {
    Document& document = documents_[pipeline.recipe.files.front()];
    if (document.contents == pipeline.contents)
        return document;
    document.contents = pipeline.contents;
    document.targets = pipeline.contents->targets;
    std::string onDisk = pipeline.contents->source;
    document.hasCarriageReturns = std::erase(onDisk, '\r') > 0;
    if (onDisk != document.onDisk && onDisk != document.text) {
        document.wasOvertaken = document.text != document.onDisk;
        wasReplaced_ = !document.wasOvertaken;
        if (wasReplaced_)
            document.text = onDisk;
    }
    document.onDisk = std::move(onDisk);
    return document;
}

void SourceEditor::draw(Workspace& workspace, Deferred& deferred) {
    const Pipeline& pipeline = *workspace.active();
    const std::string& path = pipeline.recipe.files.front();
    Document& document = documentOf(pipeline);
    const Contents& contents = *document.contents;
    const bool isEdited = document.text != document.onDisk;

    if (primaryButton("Save and compile"))
        deferred.emplace_back([this, &workspace] { save(workspace); });
    sameLineOrWrap();
    if (button("Revert", isEdited ? "" : "There are no unsaved edits.")) {
        document.text = document.onDisk;
        document.wasOvertaken = false;
    }
    sameLineOrWrap();
    if (button("Add a stage"))
        document.targets.push_back({"ps_6_6"});
    sameLineOrWrap();
    if (isEdited)
        badge("unsaved", Role::Changed);
    else
        badge(contents.error.empty() ? "compiled" : "not compiled",
              contents.error.empty() ? Role::Success : Role::Error);
    if (drawTargets(document.targets))
        deferred.emplace_back([&workspace, targets = document.targets] { workspace.setTargets(targets); });
    if (document.wasOvertaken)
        banner("The file has changed on disk since you began editing. Saving replaces it; Revert takes its text.",
               Role::Warning);
    if (!contents.error.empty() && contents.messages.empty())
        banner(contents.error, Role::Error);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    float below = 0;
    for (const hlsl::Message& message : contents.messages)
        below += px(8 + lineHeight(Font::Body) *
                            std::ceil(px(textWidth(captionOf(message)) * 1.1F) / std::max(room.x - px(80), 1.0F)));
    drawText(document, path, std::max(room.y - std::min(below, room.y / 3), px(80)));
    if (!contents.messages.empty())
        drawMessages(contents, path, workspace, deferred);
}

void SourceEditor::drawText(Document& document, const std::string& path, float height) {
    const ScopedFont face(Font::Mono);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const std::string id = text("##{}", std::hash<std::string>()(path));
    ImGuiInputTextState* state = ImGui::GetInputTextState(ImGui::GetID(id.c_str()));
    if (std::exchange(wasReplaced_, false) && state)
        state->ReloadUserBufAndKeepSelection();
    ImGui::SetCursorScreenPos({corner.x + px(kGutter), corner.y});
    if (wantedLine_ != 0)
        ImGui::SetKeyboardFocusHere();
    // ImGui edits the text but cannot colour it, so its own is invisible and ours is drawn in the same place.
    ImGui::PushStyleColor(ImGuiCol_Text, packed(Role::None));
    ImGui::PushStyleColor(ImGuiCol_FrameBg, packed(Role::Panel));
    ImGui::InputTextMultiline(id.c_str(), &document.text, {-FLT_MIN, height},
                              ImGuiInputTextFlags_CallbackAlways |
                                  (wantedLine_ == 0 ? ImGuiInputTextFlags_AllowTabInput : 0),
                              moveCaret, &wantedLine_);
    ImGui::PopStyleColor(2);
    nameLastItem("source");

    ImGuiWindow* outer = ImGui::GetCurrentWindow();
    const ImGuiWindow& field = *outer->DC.ChildWindows.back();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const bool isEditing = state && ImGui::IsItemActive();
    const float left = field.Pos.x + padding.x - (isEditing ? state->Scroll.x : 0);
    ImDrawList* const outerList = std::exchange(outer->DrawList, field.DrawList);
    float top = field.Pos.y + padding.y - field.Scroll.y;
    uint32_t number = 0;
    for (const llvm::StringRef line : llvm::split(document.text, '\n')) {
        const Rect row = {corner.x, top, field.InnerRect.Max.x - corner.x, ImGui::GetFontSize()};
        top += row.height;
        ++number;
        if (row.bottom() < corner.y || row.y > corner.y + height)
            continue;
        const Color mark = markOf(document.contents->messages, path, number);
        field.DrawList->PushClipRect({corner.x, corner.y}, {row.right(), corner.y + height});
        fillRect(row, mark.faded(0.16F));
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

void SourceEditor::save(Workspace& workspace) {
    const Pipeline& pipeline = *workspace.active();
    Document& document = documentOf(pipeline);
    if (document.text != document.onDisk) {
        const std::string contents =
            llvm::join(llvm::split(document.text, '\n'), document.hasCarriageReturns ? "\r\n" : "\n");
        if (Error error = writeFile(pipeline.recipe.files.front(), asBytes(contents)))
            return workspace.toasts.push_back({messageOf(std::move(error)), true});
        document.onDisk = document.text;
        document.wasOvertaken = false;
    }
    workspace.reload();
}

bool SourceEditor::hasUnsavedEdits() const {
    return std::ranges::any_of(documents_, [](const auto& entry) { return entry.second.text != entry.second.onDisk; });
}

}  // namespace dxlens::ui
