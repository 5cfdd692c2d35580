#include "ui/widgets/controls.h"

#include "core/support/text.h"
#include "ui/widgets/context.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <imgui_internal.h>
#include <imgui_stdlib.h>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui {
namespace {

/// A control's name, taken apart. While it lives it scopes ImGui's IDs, so no text of the user's becomes a label.
class Name {
public:
    explicit Name(std::string_view name) : caption_(name), path_(name) {
        if (const size_t tab = name.find('\t'); tab != std::string_view::npos) {
            caption_.remove_prefix(tab + 1);
            path_.replace(tab, 1, caption_.empty() ? "" : "/");
        }
        ImGui::PushID(static_cast<int>(std::hash<std::string>()(path_)));
    }
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;
    ~Name() { ImGui::PopID(); }

    std::string_view caption() const { return caption_; }
    const std::string& path() const { return path_; }
    std::string part(std::string_view which) const { return text("{}/{}", path_, which); }

    /// Notes the control's value, and gives the one that a lesson wants in its place, if any.
    std::optional<std::string> preset(const std::string& value) const {
        ControlLog& log = Context::current().controls;
        if (!log.isOpen)
            return std::nullopt;
        log.seen[path_] = value;
        const auto wanted = log.presets.find(path_);
        if (wanted == log.presets.end() || wanted->second == value)
            return std::nullopt;
        log.hasPreset = true;
        return wanted->second;
    }

    void presetChoice(size_t& chosen, const std::vector<std::string>& choices) const {
        if (const std::optional<std::string> wanted = chosen < choices.size() ? preset(choices[chosen]) : std::nullopt)
            if (const auto found = std::ranges::find(choices, *wanted); found != choices.end())
                chosen = found - choices.begin();
    }

    /// Makes room for the caption and for `width` more pixels, and draws the caption.
    void leadIn(float width) const {
        makeRoom(width + (caption_.empty() ? 0 : px(textWidth(caption_) + 6)));
        if (caption_.empty())
            return;
        ImGui::AlignTextToFramePadding();
        label(caption_, Role::DimText);
        ImGui::SameLine(0, px(6));
    }

private:
    std::string_view caption_;
    std::string path_;
};

float paddedWidth(std::string_view caption) {
    return std::max(std::ceil(px(textWidth(caption))) + 2 * ImGui::GetStyle().FramePadding.x, ImGui::GetFrameHeight());
}

void captionLastItem(std::string_view caption, Color color) {
    const Rect rect = lastItemRect();
    drawText({rect.center().x - px(textWidth(caption)) / 2, rect.center().y - ImGui::GetFontSize() / 2}, caption,
             color);
}

bool pressable(const char* id, std::string_view caption, float width, Color fill, Color ink) {
    ImGui::PushStyleColor(ImGuiCol_Button, packed(fill));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, packed(!fill ? Color(Role::Neutral).faded(0.2F)
                                                               : fill.faded(fill.strength < 1 ? 1.5F : 0.85F)));
    const bool pressed = ImGui::Button(id, {width, 0});
    ImGui::PopStyleColor(2);
    captionLastItem(caption, ink);
    return pressed;
}

constexpr Color kButtonFill = Color(Role::Neutral).faded(0.24F);

bool filledButton(std::string_view fullName, std::string_view whyDisabled, Color fill, Color ink) {
    const Name name(fullName);
    const float width = paddedWidth(name.caption());
    makeRoom(width);
    ImGui::BeginDisabled(!whyDisabled.empty());
    const bool pressed = pressable("##button", name.caption(), width, fill, ink);
    ImGui::EndDisabled();
    nameLastItem(name.path());
    tooltip(whyDisabled);
    return pressed;
}

}  // namespace

void sameLineOrWrap() {
    ImGui::SameLine(0, px(12));
    Context::current().wrapsNextControl = true;
}

void makeRoom(float width) {
    if (std::exchange(Context::current().wrapsNextControl, false) && width > ImGui::GetContentRegionAvail().x)
        ImGui::NewLine();
}

bool button(std::string_view name, std::string_view whyDisabled) {
    return filledButton(name, whyDisabled, kButtonFill, Role::Text);
}

bool primaryButton(std::string_view name, std::string_view whyDisabled) {
    return whyDisabled.empty() ? filledButton(name, {}, Role::Accent, Role::Background) : button(name, whyDisabled);
}

bool link(std::string_view fullName) {
    const Name name(fullName);
    paragraph(name.caption(), Role::Accent);
    nameLastItem(name.path());
    const ImRect bounds = ImGui::GetCurrentContext()->LastItemData.Rect;
    const ImGuiID id = ImGui::GetID("link");
    if (!ImGui::ItemAdd(bounds, id))
        return false;
    bool isHovered = false;
    const bool pressed = ImGui::ButtonBehavior(bounds, id, &isHovered, nullptr);
    if (isHovered) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        fillRect({bounds.Min.x, bounds.Max.y, bounds.GetWidth(), 1}, Role::Accent);
    }
    return pressed;
}

bool copyButton(std::string_view fullName, const std::function<std::string()>& contents) {
    constexpr float kThanksSeconds = 1.2F;
    const Name name(fullName);
    float& thanksUntil = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("copied"));
    const double left = thanksUntil - ImGui::GetTime();
    if (left > 0)
        Context::current().redrawIn(left);
    const float width = std::max(paddedWidth(name.caption()), paddedWidth("Copied"));
    makeRoom(width);
    const bool pressed = pressable("##copy", left > 0 ? "Copied" : name.caption(), width, kButtonFill,
                                   left > 0 ? Role::Success : Role::Text);
    nameLastItem(name.path());
    if (pressed) {
        thanksUntil = static_cast<float>(ImGui::GetTime()) + kThanksSeconds;
        ImGui::SetClipboardText(contents().c_str());
    }
    return pressed;
}

bool toggle(std::string_view fullName, bool& value) {
    const Name name(fullName);
    const float width = px(34 + textWidth(name.caption()));
    makeRoom(width);
    const bool pressed = ImGui::InvisibleButton("##toggle", {width, ImGui::GetFrameHeight()}) ||
                         name.preset(value ? "on" : "off") == (value ? "off" : "on");
    nameLastItem(name.path());
    value ^= pressed;
    const Rect rect = lastItemRect();
    const Rect track = {rect.x, rect.center().y - px(8), px(28), px(16)};
    const Color trackColor = value ? Color(Role::Accent) : Color(Role::Neutral).faded(0.5F);
    fillRect(track, trackColor.faded(ImGui::IsItemHovered() ? 0.8F : 1), px(8));
    ImGui::GetWindowDrawList()->AddCircleFilled({value ? track.right() - px(8) : track.x + px(8), track.center().y},
                                                px(5.5F), ImGui::GetColorU32(packed(Role::Background)));
    drawText({track.right() + px(6), rect.center().y - ImGui::GetFontSize() / 2}, name.caption());
    return pressed;
}

bool stepper(std::string_view fullName, uint32_t& value, uint32_t least, uint32_t most) {
    const Name name(fullName);
    const uint32_t before = value;
    if (const std::optional<std::string> wanted = name.preset(std::to_string(value));
        wanted && llvm::to_integer(*wanted, value, 10))
        value = std::clamp(value, least, std::max(least, most));
    const float side = ImGui::GetFrameHeight();
    const float fieldWidth = paddedWidth(std::to_string(std::max(value, 10U)));
    name.leadIn(2 * side + fieldWidth + px(2));
    const auto step = [&](const char* id, std::string_view sign, std::string_view part, bool isPossible) {
        ImGui::BeginDisabled(!isPossible);
        ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
        const bool pressed = pressable(id, sign, side, kButtonFill, Role::Text);
        ImGui::PopItemFlag();
        ImGui::EndDisabled();
        nameLastItem(name.part(part));
        return pressed;
    };
    ImGui::BeginGroup();
    if (step("##less", "−", "-", value > least))
        --value;
    ImGui::SameLine(0, px(1));
    ImGui::SetNextItemWidth(fieldWidth);
    if (ImGui::InputScalar("##value", ImGuiDataType_U32, &value))
        value = std::max(least, std::min(value, most));
    nameLastItem(name.path());
    ImGui::SameLine(0, px(1));
    if (step("##more", "+", "+", value < most))
        ++value;
    ImGui::EndGroup();
    return value != before;
}

bool textField(std::string_view fullName, std::string& value, float width, std::string_view hint) {
    const Name name(fullName);
    name.leadIn(px(width == 0 ? 120 : width));
    ImGui::SetNextItemWidth(width == 0 ? -FLT_MIN : px(width));
    const std::optional<std::string> wanted = name.preset(value);
    if (wanted)
        value = *wanted;
    const bool changed = ImGui::InputTextWithHint("##text", std::string(hint).c_str(), &value);
    nameLastItem(name.path());
    return changed || wanted;
}

bool listItem(std::string_view fullName, bool isSelected, bool isDimmed) {
    const Name name(fullName);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x;
    const bool pressed = ImGui::Selectable("##item", isSelected);
    nameLastItem(name.path());
    const std::string shown = elided(name.caption(), room / px(1));
    drawText(corner, shown, isDimmed ? Role::FaintText : Role::Text);
    if (shown != name.caption())
        tooltip(name.caption());
    return pressed;
}

bool segmented(std::string_view fullName, size_t& chosen, const std::vector<std::string>& choices) {
    const Name name(fullName);
    float width = 0;
    for (const std::string& choice : choices)
        width += paddedWidth(choice);
    name.leadIn(width);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    fillRect({corner.x, corner.y, width, ImGui::GetFrameHeight()}, Role::Cell, ImGui::GetStyle().FrameRounding);
    const size_t before = chosen;
    name.presetChoice(chosen, choices);
    ImGui::BeginGroup();
    for (size_t index = 0; index < choices.size(); ++index) {
        if (index > 0)
            ImGui::SameLine(0, 0);
        ImGui::PushID(static_cast<int>(index));
        const bool isChosen = index == before;
        if (pressable("##choice", choices[index], paddedWidth(choices[index]),
                      isChosen ? soft(Role::Accent) : Role::None, isChosen ? Role::Text : Role::DimText))
            chosen = index;
        nameLastItem(name.part(choices[index]));
        ImGui::PopID();
    }
    ImGui::EndGroup();
    return chosen != before;
}

bool dropdown(std::string_view fullName, size_t& chosen, const std::vector<std::string>& choices) {
    const Name name(fullName);
    float width = 0;
    constexpr size_t kMostMeasured = 64;  // a list may have thousands
    for (const std::string& choice : llvm::ArrayRef(choices).take_front(kMostMeasured))
        width = std::max(width, paddedWidth(choice));
    width = std::min(width, px(260)) + px(18);
    name.leadIn(width);
    if (pressable("##open", "", width, Role::Cell, Role::Text))
        ImGui::OpenPopup("choices");
    nameLastItem(name.path());
    const Rect rect = lastItemRect();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    if (chosen < choices.size())
        drawText({rect.x + padding.x, rect.y + padding.y},
                 elided(choices[chosen], (width - 2 * padding.x) / px(1) - 17));
    ImGui::RenderArrow(ImGui::GetWindowDrawList(), {rect.right() - px(22), rect.y + padding.y + px(3)},
                       packed(Role::DimText), ImGuiDir_Down, 0.65F);

    const size_t before = chosen;
    name.presetChoice(chosen, choices);
    if (!ImGui::IsPopupOpen("choices"))
        return chosen != before;
    ImGui::SetNextWindowPos({rect.x, rect.bottom() + px(2)});
    ImGui::SetNextWindowSizeConstraints(
        {width + px(12), 0}, {FLT_MAX, std::max(px(60), ImGui::GetIO().DisplaySize.y - rect.bottom() - px(8))});
    if (ImGui::BeginPopup("choices")) {
        for (size_t index = 0; index < choices.size(); ++index) {
            ImGui::PushID(static_cast<int>(index));
            if (listItem(text("{}\t{}", name.path(), choices[index]), index == before))
                chosen = index;
            ImGui::PopID();
        }
        ImGui::EndPopup();
    }
    return chosen != before;
}

bool wasEnterPressed(bool repeats) {
    return ImGui::IsKeyPressed(ImGuiKey_Enter, repeats) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, repeats);
}

}  // namespace dxlens::ui
