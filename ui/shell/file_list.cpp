#include "ui/shell/file_list.h"

#include "core/dxil/stages.h"
#include "core/support/files.h"
#include "ui/widgets/context.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <map>

namespace dxlens::ui {
namespace {

using dxil::Stage;

constexpr float kRowHeight = 48;
constexpr auto kStages = [] {
    std::array<Stage, dxil::kGraphicsStages.size() + 2> stages = {};
    std::ranges::copy(std::array{Stage::Compute, Stage::Library},
                      std::ranges::copy(dxil::kGraphicsStages, stages.begin()).out);
    return stages;
}();
enum Show : uint8_t { kAll, kFindings, kWasteful, kChanged, kFirstStage };
enum Order : uint8_t { kByName, kByStage, kByWaste, kByFindings };

std::vector<std::string> showChoices() {
    std::vector<std::string> choices = {"All", "Findings", "Wasteful", "Changed"};
    for (const Stage stage : kStages)
        choices.emplace_back(abbreviationOf(stage));
    return choices;
}

uint32_t totalOf(const Pipeline& pipeline, uint32_t Member::* figure) {
    uint32_t total = 0;
    for (const Member& member : pipeline.members)
        total += member.*figure;
    return total;
}

bool isShown(const Pipeline& pipeline, size_t show) {
    switch (show) {
    case kAll: return true;
    case kFindings:
        return !pipeline.error.empty() || totalOf(pipeline, &Member::errors) + totalOf(pipeline, &Member::warnings) > 0;
    case kWasteful: return totalOf(pipeline, &Member::wastedRows) > 0;
    case kChanged: return std::ranges::any_of(pipeline.members, &Member::differsFromBaseline);
    default: return std::ranges::count(pipeline.members, kStages[show - kFirstStage], &Member::stage) > 0;
    }
}

bool mentions(const Pipeline& pipeline, llvm::StringRef word) {
    return llvm::StringRef(pipeline.recipe.name).contains_insensitive(word) ||
           std::ranges::any_of(pipeline.members,
                               [&](const Member& member) { return llvm::StringRef(member.keywords).contains(word); });
}

/// Namesakes get the innermost folder that tells them apart in front.
std::vector<std::string> titlesOf(const std::vector<Pipeline>& pipelines) {
    namespace path = llvm::sys::path;
    std::map<std::string_view, std::vector<size_t>> namesakes;
    for (size_t position = 0; position < pipelines.size(); ++position)
        namesakes[pipelines[position].recipe.name].push_back(position);
    std::vector<std::string> titles(pipelines.size());
    for (const auto& [name, positions] : namesakes)
        for (const size_t position : positions) {
            const size_t rival = position == positions.front() ? positions.back() : positions.front();
            llvm::StringRef own = path::parent_path(pipelines[position].recipe.files.front());
            llvm::StringRef other = path::parent_path(pipelines[rival].recipe.files.front());
            for (; own != other && path::filename(own) == path::filename(other); other = path::parent_path(other))
                own = path::parent_path(own);
            titles[position] = own == other ? std::string(name) : text("{}/{}", path::filename(own).str(), name);
        }
    return titles;
}

/// Lower comes first.
int64_t rankOf(const Pipeline& pipeline, size_t order) {
    switch (order) {
    case kByStage:
        return pipeline.members.empty() ? std::ssize(kStages)
                                        : std::ranges::find(kStages, pipeline.members.front().stage) - kStages.begin();
    case kByWaste: return -int64_t{totalOf(pipeline, &Member::wastedRows)};
    case kByFindings:
        return -(int64_t{totalOf(pipeline, &Member::errors) + !pipeline.error.empty()} << 24) -
               totalOf(pipeline, &Member::warnings);
    default: return 0;
    }
}

Explanation describe(const Member& member) {
    Explanation explanation = {fileName(member.path), {{"Stage", std::string(nameOf(member.stage))}}};
    if (member.errors + member.warnings > 0)
        explanation.facts.push_back(
            {"Findings", text("{}, {}", counted(member.errors, "error"), counted(member.warnings, "warning"))});
    if (member.wastedRows > 0)
        explanation.facts.push_back(
            {"Packing", text("optimized packing would save {}", counted(member.wastedRows, "row"))});
    if (member.differsFromBaseline)
        explanation.facts.push_back({"Compared", "it differs from its baseline"});
    return explanation;
}

/// Right-aligned at `right`, which it moves to its own left.
void drawCount(float& right, float top, const std::string& caption, Color color) {
    const Rect pill = {right - px(textWidth(caption, Font::Small) + 12), top, px(textWidth(caption, Font::Small) + 12),
                       px(16)};
    fillRect(pill, color.faded(0.2F), px(8));
    drawText({pill.x + px(6), top + px(1)}, caption, color);
    right = pill.x - px(4);
}

void drawTitle(const Pipeline& pipeline, const std::string& title, Rect row, bool isActive) {
    float right = row.right() - px(6);
    if (!pipeline.recipe.isForLesson || !Context::current().awaitsPrediction) {
        const ScopedFont face(Font::Small);
        if (const uint32_t warnings = totalOf(pipeline, &Member::warnings))
            drawCount(right, row.y + px(5), text("! {}", warnings), Role::Warning);
        if (const uint32_t errors = totalOf(pipeline, &Member::errors))
            drawCount(right, row.y + px(5), text("× {}", errors), Role::Error);
    }
    const Font font = isActive ? Font::Bold : Font::Body;
    const ScopedFont face(font);
    drawText({row.x + px(8), row.y + px(5)}, elided(title, (right - row.x) / px(1) - 10, font));
}

/// What follows the badges.
std::pair<std::string, Color> noteOn(const Pipeline& pipeline, bool isUnsaved, bool showsWaste) {
    if (isUnsaved)
        return {"unsaved", Role::Changed};
    if (!pipeline.error.empty())
        return {pipeline.recipe.isSource() ? "not compiled"
                : pipeline.members.empty() ? "cannot be opened"
                                           : "incomplete",
                Role::Error};
    if (pipeline.recipe.isForLesson)
        return {"lesson", Role::Warning};
    if (std::ranges::any_of(pipeline.members, &Member::differsFromBaseline))
        return {"changed", Role::Changed};
    if (!pipeline.recipe.passes.empty())
        return {"patched", Role::Changed};
    if (const uint32_t rows = totalOf(pipeline, &Member::wastedRows); rows > 0 && showsWaste)
        return {text("wastes {}", counted(rows, "row")), Role::DimText};
    if (pipeline.recipe.isSource() || pipeline.recipe.isScenario)
        return {pipeline.recipe.isSource() ? "HLSL" : "scenario", Role::DimText};
    return {pipeline.members.empty() ? "root signature" : "", Role::DimText};
}

/// Gives the member whose badge was clicked, and moves `at` behind the badges.
std::optional<size_t> drawBadges(const Pipeline& pipeline, const std::string& title, std::optional<size_t> activeMember,
                                 Point& at) {
    std::optional<size_t> clicked;
    for (const auto [index, member] : llvm::enumerate(pipeline.members)) {
        const std::string_view caption = abbreviationOf(member.stage);
        const float width = std::max(textWidth(caption, Font::Small) + 10, 28.0F);
        ImGui::SetCursorScreenPos({at.x, at.y});
        ImGui::PushID(static_cast<int>(index));
        if (ImGui::InvisibleButton("stage", {px(width), px(18)}))
            clicked = index;
        ImGui::PopID();
        nameLastItem(text("files/{}/{}", title, caption));
        const Color color = colorOf(member.stage);
        const bool isActive = activeMember == index;
        fillRect(lastItemRect(), color.faded(isActive ? 0.55F : ImGui::IsItemHovered() ? 0.4F : 0.18F), px(4));
        if (isActive)
            outlineRect(lastItemRect(), Role::Text, px(4));
        drawText({at.x + px(width - textWidth(caption, Font::Small)) / 2, at.y + px(2)}, caption);
        if (ImGui::IsItemHovered()) {
            const ScopedFont face(Font::Body);
            tooltip(describe(member));
        }
        at.x += px(width + 4);
    }
    return clicked;
}

void drawRowMenu(const Pipeline& pipeline, Workspace& workspace, Deferred& deferred) {
    if (!ImGui::BeginPopupContextItem("menu"))
        return;
    const Pipeline* active = workspace.active();
    const bool canCombine =
        active && active != &pipeline && pipeline.recipe.holdsPlainFiles() && pipeline.error.empty();
    ImGui::Dummy({px(230), 0});
    if (canCombine && active->recipe.holdsPlainFiles() && listItem("Add to the active pipeline", false))
        deferred.emplace_back([&workspace, id = pipeline.id] { workspace.addToActive(id); });
    for (const Member& member : pipeline.members)
        if (canCombine && workspace.scene() && member.stage == workspace.scene()->shader().stage &&
            listItem(text("{}\tCompare the active shader with this", fileName(member.path)), false))
            deferred.emplace_back([&workspace, path = member.path] { workspace.compareWith(path); });
    if (listItem("Copy path", false))
        ImGui::SetClipboardText(llvm::join(pipeline.recipe.files, "\n").c_str());
    if (listItem("Close", false))
        deferred.emplace_back([&workspace, id = pipeline.id] { workspace.close(id); });
    ImGui::EndPopup();
}

void drawRow(const Pipeline& pipeline, const std::string& title, bool showsWaste, Workspace& workspace,
             Deferred& deferred) {
    const Place& place = workspace.place();
    const bool isActive = pipeline.id == place.pipeline;
    ImGui::SetNextItemAllowOverlap();
    const bool isClicked =
        ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(kRowHeight)});
    const Rect row = lastItemRect();
    nameRect("files/" + title, {row.x, row.y, row.width, row.height / 2});
    if (isActive || ImGui::IsItemHovered())
        fillRect(row, isActive ? Color(Role::Accent).faded(0.17F) : faint(Role::Neutral), px(6));
    drawRowMenu(pipeline, workspace, deferred);
    drawTitle(pipeline, title, row, isActive);

    const ScopedFont face(Font::Small);
    Point at = {row.x + px(8), row.y + px(25)};
    const std::optional<size_t> member =
        drawBadges(pipeline, title, isActive ? std::optional(place.member) : std::nullopt, at);
    const auto [note, color] = noteOn(pipeline, !workspace.unsavedIn(pipeline).empty(), showsWaste);
    drawText({at.x + px(2), at.y + px(2)}, elided(note, (row.right() - at.x) / px(1) - 4, Font::Small), color);
    ImGui::SetCursorScreenPos({row.x, row.y});
    ImGui::Dummy({0, row.height});
    if (!member && !isClicked)
        return;
    // Going to the place that is shown still closes a page in front of it.
    const Place wanted = isActive && !member ? place : Place{pipeline.id, member.value_or(0), 0, place.view};
    deferred.emplace_back([&workspace, wanted] { workspace.goTo(wanted); });
}

}  // namespace

Color colorOf(Stage stage) {
    const auto position = std::ranges::find(kStages, stage);
    return hueAt(position == kStages.end() ? kStages.size() - 1 : position - kStages.begin());
}

void FileList::draw(Workspace& workspace, Deferred& deferred) {
    textField("Filter\t", query_.words, 0, "Name, semantic or resource");
    dropdown("Show\t", query_.show, showChoices());
    ImGui::SameLine(0, px(4));
    dropdown("Sort\t", query_.order, {"By name", "By stage", "By waste", "By findings"});
    query_.listVersion = workspace.listVersion();
    if (query_ != answered_)
        findRows(workspace.pipelines());
    if (rows_.size() != workspace.pipelines().size())
        label(text("{} of {}", rows_.size(), counted(workspace.pipelines().size(), "pipeline")), Role::DimText,
              Font::Small);
    ImGui::BeginChild("rows");
    drawRows(workspace, deferred);
    ImGui::EndChild();
}

void FileList::findRows(const std::vector<Pipeline>& pipelines) {
    if (std::exchange(answered_, query_).listVersion != query_.listVersion)
        titles_ = titlesOf(pipelines);
    const std::string lowered = llvm::StringRef(query_.words).lower();
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(lowered, words);
    std::vector<std::tuple<int64_t, std::string, size_t>> found;
    for (size_t position = 0; position < pipelines.size(); ++position) {
        const Pipeline& pipeline = pipelines[position];
        if (isShown(pipeline, query_.show) &&
            llvm::all_of(words, [&](llvm::StringRef word) { return mentions(pipeline, word); }))
            found.emplace_back(rankOf(pipeline, query_.order), llvm::StringRef(pipeline.recipe.name).lower(), position);
    }
    std::ranges::sort(found);
    rows_.clear();
    for (const auto& [rank, name, position] : found)
        rows_.push_back(position);
}

void FileList::drawRows(Workspace& workspace, Deferred& deferred) {
    constexpr int kRowsAlwaysNamed = 32;
    const std::vector<Pipeline>& pipelines = workspace.pipelines();
    const float pitch = std::round(px(kRowHeight)) + 1;
    if (std::exchange(revealed_, workspace.place().pipeline) != workspace.place().pipeline) {
        const auto row = std::ranges::find(rows_, revealed_, [&](size_t position) { return pipelines[position].id; });
        const float top = pitch * static_cast<float>(row - rows_.begin());
        if (row != rows_.end())
            ImGui::SetScrollY(std::min(top, std::max(ImGui::GetScrollY(), top + pitch - ImGui::GetWindowHeight())));
    }
    const int count = static_cast<int>(rows_.size());
    const float firstTop = ImGui::GetCursorPosY();
    ImGuiListClipper clipper;
    clipper.Begin(count, pitch);
    clipper.IncludeItemsByIndex(0, std::min(count, kRowsAlwaysNamed));
    while (clipper.Step())
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const Pipeline& pipeline = pipelines[rows_[row]];
            ImGui::SetCursorPosY(firstTop + pitch * static_cast<float>(row));
            ImGui::PushID(static_cast<int>(pipeline.id));
            drawRow(pipeline, titles_[rows_[row]], query_.show == kWasteful || query_.order == kByWaste, workspace,
                    deferred);
            ImGui::PopID();
        }
}

uint64_t FileList::neighbour(const Workspace& workspace, int step) const {
    const std::vector<Pipeline>& pipelines = workspace.pipelines();
    if (answered_.listVersion != workspace.listVersion())
        return 0;
    const auto row =
        std::ranges::find(rows_, workspace.place().pipeline, [&](size_t position) { return pipelines[position].id; });
    const ptrdiff_t wanted = row == rows_.end() ? 0 : row - rows_.begin() + step;
    return wanted >= 0 && wanted < std::ssize(rows_) ? pipelines[rows_[wanted]].id : 0;
}

}  // namespace dxlens::ui
