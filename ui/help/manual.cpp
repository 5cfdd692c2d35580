#include "ui/help/manual.h"

#include "core/support/assets.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/still.h"
#include "ui/widgets/text.h"

#include <cmath>

namespace dxlens::ui {
namespace {

std::string manualFolder() {
    return absolutePath(assetPath("../doc/dxlens/docs"));
}

bool isPage(llvm::StringRef address) {
    const llvm::StringRef file = address.split('#').first;
    return file.empty() || (file.ends_with(".md") && !file.contains("://"));
}

}  // namespace

void Manual::open(std::string_view address) {
    trail_.clear();
    follow(manualFolder(), address);
}

void Manual::openText(std::string markdown) {
    trail_.clear();
    visit({pathFrom(manualFolder(), std::string(kManualContents)), std::move(markdown), "#"});
}

void Manual::follow(const std::string& folder, std::string_view address) {
    const auto [file, anchor] = llvm::StringRef(address).split('#');
    const std::string path = file.empty() ? trail_.back().path : absolutePath(pathFrom(folder, file.str()));
    Expected<std::string> markdown = readTextFile(path);
    visit({path,
           markdown ? std::move(*markdown)
                    : text("# This page is not installed\n\n```\n{}\n```\n\nIt is in dxlens's source.",
                           messageOf(markdown.takeError())),
           "#" + anchor.str()});
}

void Manual::visit(Visit next) {
    trail_.push_back(std::move(next));
    laidOutWidth_ = 0;
}

void Manual::draw() {
    if (button("manual\tBack", trail_.size() < 2 ? "This is the first page that you opened." : "")) {
        trail_.pop_back();
        trail_.back().anchor = "#";
        laidOutWidth_ = 0;
    }
    sameLineOrWrap();
    if (button("manual\tContents"))
        follow(manualFolder(), kManualContents);
    ImGui::BeginChild("text");
    drawText();
    ImGui::EndChild();
}

void Manual::drawText() {
    constexpr float kWidestText = 940;
    Visit& shown = trail_.back();
    const float width = std::clamp(std::floor(ImGui::GetWindowWidth() / px(1)) - 30, 200.0F, kWidestText);
    if (std::exchange(laidOutWidth_, width) != width)
        page_ = layOutMarkdown(shown.markdown, width);
    const Region* hovered = still(page_.picture);
    if (shown.anchor.empty()) {
        shown.scroll = ImGui::GetScrollY();
    } else {
        const Region* heading = page_.picture.findRegion(std::exchange(shown.anchor, {}));
        ImGui::SetScrollY(heading ? px(heading->rect.y) : shown.scroll);
    }
    if (!hovered || !hovered->tag)
        return;
    const std::string target = page_.targets[*hovered->tag];
    const bool isLink = hovered->name.starts_with("link/");
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (isLink && isPage(target)) {
        if (ImGui::IsItemClicked())
            follow(folderOf(shown.path), target);
        return;
    }
    tooltip(isLink ? text("Click to copy {}", target) : "Click to copy");
    if (ImGui::IsItemClicked())
        ImGui::SetClipboardText(target.c_str());
}

}  // namespace dxlens::ui
