#include "ui/shell/file_browser.h"

#include "core/support/assets.h"
#include "core/support/files.h"
#include "core/support/paths.h"
#include "core/support/platform/platform.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxlens::ui {
namespace {

namespace fs = llvm::sys::fs;
using Purpose = ChooseFile::Purpose;

constexpr const char* kBrowserPopup = "file browser";

std::string sizeText(uint64_t bytes) {
    return bytes < 1024          ? text("{} B", bytes)
           : bytes < 1024 * 1024 ? text("{:.1f} KiB", bytes / 1024.0)
                                 : text("{:.1f} MiB", bytes / 1048576.0);
}

}  // namespace

void FileBrowser::show(ChooseFile request, const std::string& activeFile) {
    request_ = std::move(request);
    name_ = request_.suggestedName;
    mayReplace_.clear();
    const auto isUsersOwn = [](const std::string& file) { return !file.empty() && !file.starts_with(assetPath("")); };
    if (isUsersOwn(request_.beside))
        folder_ = llvm::sys::path::parent_path(absolutePath(request_.beside)).str();
    else if (folder_.empty())
        folder_ = isUsersOwn(activeFile) ? llvm::sys::path::parent_path(activeFile).str() : ".";
    wantsToOpen_ = !prefersSystemDialog || !askSystem();
    if (wantsToOpen_)
        enter(folder_);
}

bool FileBrowser::askSystem() {
    using Kind = platform::FileDialog::Kind;
    const Kind kind = request_.purpose == Purpose::Save     ? Kind::Save
                      : request_.purpose == Purpose::Folder ? Kind::Folder
                      : request_.use                        ? Kind::OpenOne
                                                            : Kind::OpenSeveral;
    const std::optional<std::vector<std::string>> paths =
        platform::chooseFiles({kind, request_.title, absolutePath(folder_), request_.suggestedName});
    if (!paths)
        return false;
    chosenInSystemDialog_ = *paths;
    if (!paths->empty())
        folder_ = folderOf(paths->front());
    return true;
}

bool FileBrowser::isOpen() const {
    return wantsToOpen_ || ImGui::IsPopupOpen(kBrowserPopup);
}

void FileBrowser::enter(const std::string& folder) {
    typedFolder_ = folder_ = absolutePath(folder);
    entries_.clear();
    picked_.clear();
    std::error_code code;
    for (fs::directory_iterator file(folder_, code), end; !code && file != end; file.increment(code)) {
        const std::string name = fileName(file->path());
        const llvm::ErrorOr<fs::basic_file_status> status = file->status();
        if (status && !name.starts_with('.'))
            entries_.push_back({!fs::is_directory(*status), name, status->getSize()});
    }
    warning_ = code ? text("{}: cannot be listed ({})", folder_, code.message()) : "";
    std::ranges::sort(entries_, [](const Entry& left, const Entry& right) {
        return left.isFile != right.isFile ? right.isFile
                                           : llvm::StringRef(left.name).compare_insensitive(right.name) < 0;
    });
}

std::string FileBrowser::pathOf(const std::string& name) const {
    llvm::SmallString<256> path;
    fs::expand_tilde(name, path);
    llvm::sys::path::make_absolute(folder_, path);
    return absolutePath(path.str().str());
}

void FileBrowser::pick(size_t entry) {
    const ImGuiIO& io = ImGui::GetIO();
    if (request_.use || (!io.KeyCtrl && !io.KeyShift))
        picked_.clear();
    if (!picked_.insert(entry).second)
        picked_.erase(entry);
    if (io.KeyShift && !picked_.empty())
        for (size_t between = *picked_.begin(); between < *picked_.rbegin(); ++between)
            picked_.insert(between);
    if (entries_[entry].isFile || request_.purpose != Purpose::Save)
        name_ = picked_.size() == 1 ? entries_[*picked_.begin()].name : "";
}

bool FileBrowser::drawEntries() {
    std::optional<size_t> opened;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step())
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Entry& entry = entries_[index];
            const bool isDimmed = entry.isFile && request_.purpose == Purpose::Folder;
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            const float right = corner.x + ImGui::GetContentRegionAvail().x - px(4);
            if (listItem(text("browser\t{}{}", entry.name, entry.isFile ? "" : "/"), picked_.contains(index),
                         isDimmed) &&
                !isDimmed)
                pick(index);
            if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0) && !isDimmed)
                opened = index;
            const std::string size = entry.isFile ? sizeText(entry.size) : "folder";
            drawText({right - px(textWidth(size)), corner.y}, size, Role::FaintText);
        }
    if (!opened || entries_[*opened].isFile)
        return opened.has_value();
    enter(pathOf(entries_[*opened].name));
    if (request_.purpose != Purpose::Save)
        name_.clear();
    ImGui::SetScrollY(0);
    return false;
}

std::vector<std::string> FileBrowser::confirm() {
    if (name_.empty() && picked_.size() > 1) {
        std::vector<std::string> paths;
        for (const size_t entry : picked_)
            paths.push_back(pathOf(entries_[entry].name));
        return paths;
    }
    const std::string path = pathOf(name_);
    const bool isFolder = fs::is_directory(path);
    if (request_.purpose == Purpose::Folder && !isFolder && fs::exists(path)) {
        warning_ = text("{} is a file; choose a folder.", fileName(path));
    } else if (isFolder && request_.purpose != Purpose::Folder && request_.use) {
        name_ = request_.suggestedName;
        enter(path);
    } else if (request_.purpose == Purpose::Open && !fs::exists(path)) {
        warning_ = text("{} does not exist.", path);
    } else if (request_.purpose == Purpose::Save && fs::exists(path) && std::exchange(mayReplace_, path) != path) {
        warning_ = text("{} exists. Replace it?", fileName(path));
    } else {
        return {path};
    }
    return {};
}

std::vector<std::string> FileBrowser::draw() {
    if (std::exchange(wantsToOpen_, false))
        ImGui::OpenPopup(kBrowserPopup);
    if (!ImGui::IsPopupOpen(kBrowserPopup))
        return std::exchange(chosenInSystemDialog_, {});
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(px(720), screen.x), std::min(px(540), screen.y)});
    if (!ImGui::BeginPopupModal(kBrowserPopup, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
        return {};
    label(request_.title, Role::Text, Font::Title);
    if (button("browser\tUp"))
        enter(pathOf(".."));
    for (const auto& [caption, place] :
         {std::pair("browser\tHome", std::string("~")), {"browser\tExamples", assetPath("examples")}}) {
        ImGui::SameLine(0, px(4));
        if (button(caption))
            enter(pathOf(place));
    }
    ImGui::SameLine();
    textField("Folder\t", typedFolder_, 0);
    const bool hasTypedFolder = ImGui::IsItemDeactivatedAfterEdit();
    if (hasTypedFolder)
        enter(pathOf(typedFolder_));

    ImGui::PushStyleColor(ImGuiCol_ChildBg, packed(Role::Background));
    ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_Borders);
    ImGui::PopStyleColor();
    bool isConfirmed = drawEntries();
    ImGui::EndChild();

    if (ImGui::IsWindowAppearing())
        ImGui::SetKeyboardFocusHere();
    textField("File name", name_, 0,
              request_.use ? "" : "Ctrl or Shift picks several; with none, the whole folder opens");
    const bool replaces = !mayReplace_.empty() && mayReplace_ == pathOf(name_);
    constexpr std::array kVerbs = {"browser\tOpen", "browser\tSave", "browser\tChoose"};
    isConfirmed |= primaryButton(replaces ? "browser\tReplace" : kVerbs[static_cast<size_t>(request_.purpose)]);
    isConfirmed |= wasEnterPressed() && !hasTypedFolder && !ImGui::IsWindowAppearing();
    ImGui::SameLine();
    const bool isCancelled = button("browser\tCancel") || ImGui::IsKeyPressed(ImGuiKey_Escape);
    ImGui::SameLine();
    label(warning_, Role::Warning);

    std::vector<std::string> paths = isConfirmed ? confirm() : std::vector<std::string>();
    if (isCancelled || !paths.empty())
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return paths;
}

}  // namespace dxlens::ui
