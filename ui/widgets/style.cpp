#include "ui/widgets/style.h"

#include "ui/picture/font.h"

namespace dxlens::ui {
namespace {

void setColors(ImGuiStyle& style, Theme theme) {
    const auto set = [&](Color color, std::initializer_list<ImGuiCol> slots) {
        for (const ImGuiCol slot : slots)
            style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(packed(color, theme));
    };
    const Color accent = Role::Accent;
    const Color neutral = Role::Neutral;
    set(Role::None,
        {ImGuiCol_ChildBg, ImGuiCol_BorderShadow, ImGuiCol_ScrollbarBg, ImGuiCol_TableRowBg, ImGuiCol_ResizeGrip});
    set(Role::Text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
    set(Role::FaintText, {ImGuiCol_TextDisabled});
    set(Role::Panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TableHeaderBg});
    set(Role::Cell, {ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed,
                     ImGuiCol_TableBorderLight});
    set(Role::Border, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderStrong, ImGuiCol_TreeLines});
    set(neutral.faded(0.06F), {ImGuiCol_TableRowBgAlt});
    set(neutral.faded(0.16F), {ImGuiCol_HeaderHovered});
    set(neutral.faded(0.24F), {ImGuiCol_Button, ImGuiCol_Tab});
    set(neutral.faded(0.3F), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive});
    set(neutral.faded(0.4F), {ImGuiCol_ButtonHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_TabHovered});
    set(neutral.faded(0.65F), {ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    set(accent.faded(0.24F), {ImGuiCol_Header, ImGuiCol_TabSelected});
#if IMGUI_VERSION_NUM >= 19280
    set(accent.faded(0.24F), {ImGuiCol_CheckboxSelectedBg});
#endif
    set(accent.soft(), {ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    set(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_SeparatorHovered,
                 ImGuiCol_SeparatorActive, ImGuiCol_TextLink, ImGuiCol_NavCursor, ImGuiCol_PlotHistogram,
                 ImGuiCol_ResizeGripHovered, ImGuiCol_ResizeGripActive});
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.4F};
}

}  // namespace

ImU32 packed(Color color, Theme theme) {
    const Rgba rgba = resolve(color, theme);
    return IM_COL32(rgba.red, rgba.green, rgba.blue, rgba.alpha);
}

ImGuiStyle makeStyle(Theme theme, float scale) {
    ImGuiStyle style;
    style.WindowPadding = {12, 10};
    style.FramePadding = {9, 4};
    style.ItemSpacing = {8, 7};
    style.ItemInnerSpacing = {6, 4};
    style.CellPadding = {7, 3};
    style.ScrollbarSize = 12;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 5;
    style.WindowRounding = style.PopupRounding = 7;
    style.DisabledAlpha = 0.45F;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = glyphHeight(Font::Body);
    style.FontScaleDpi = scale;
    setColors(style, theme);
    return style;
}

}  // namespace dxlens::ui
