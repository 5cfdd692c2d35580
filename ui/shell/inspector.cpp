#include "ui/shell/inspector.h"

#include "core/report/plain_text.h"
#include "core/support/files.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/drawing.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui {
namespace {

constexpr size_t kMostCards = 50;

void section(std::string_view title) {
    ImGui::Dummy({0, px(4)});
    ImGui::Separator();
    label(title, Role::DimText, Font::Small);
}

/// A wrapped text with a coloured edge, which can be clicked.
bool card(const std::string& name, std::string_view message, Color color, bool isSelected) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    banner(message, color);
    const Rect rect = lastItemRect();
    ImGui::SetCursorScreenPos(corner);
    const bool isClicked = ImGui::InvisibleButton(name.c_str(), {std::max(rect.width, 1.0F), rect.height});
    nameLastItem(name);
    if (isSelected || ImGui::IsItemHovered())
        outlineRect(rect, color, px(4));
    return isClicked;
}

std::optional<size_t> positionOf(const Scene& scene, const std::string& path) {
    const auto found = std::ranges::find(scene.shaders(), path, &dxil::Shader::path);
    return found == scene.shaders().end() ? std::nullopt : std::optional<size_t>(found - scene.shaders().begin());
}

Explanation explain(const Finding& finding) {
    Explanation explanation = {
        finding.subject.empty() ? finding.rule : finding.subject,
        {{"Severity", std::string(nameOf(finding.severity))}, {"Rule", finding.rule}, {"File", fileName(finding.file)}},
        {finding.message}};
    if (!finding.otherFile.empty())
        explanation.facts.push_back({"Other end", fileName(finding.otherFile)});
    if (!finding.fix.empty())
        explanation.reasons.push_back(text("Fix: {}", finding.fix));
    return explanation;
}

void drawFindingActions(const Finding& finding, const Scene& scene, std::vector<Request>& requests) {
    if (!finding.patch.empty() && primaryButton(text("finding\tApply {}", finding.patch)))
        requests.emplace_back(ApplyPatch{finding.patch});
    if (finding.instruction && button("finding\tShow in Code"))
        requests.emplace_back(ShowInstruction{finding.instruction, positionOf(scene, finding.file)});
}

void drawSelection(const Select& selection) {
    const Explanation& explanation = selection.explanation;
    const Subject& subject = selection.subject;
    if (explanation.title.empty()) {
        const bool isNumbered = subject.kind == Subject::Kind::Semantic && subject.index > 0;
        paragraph(isNumbered ? text("{}{}", subject.name, subject.index) : subject.name, Role::Text, Font::Title);
        return paragraph("This view does not show it.", Role::DimText);
    }
    paragraph(explanation.title, Role::Text, Font::Title);
    factSheet(explanation.facts);
    for (const std::string& reason : explanation.reasons)
        paragraph(reason);
}

void drawShader(const Scene& scene, std::string_view hint) {
    const dxil::Shader& shader = scene.shader();
    paragraph(fileName(shader.path), Role::Text, Font::Title);
    std::vector<Fact> facts = {{"Profile", shader.profile()}};
    if (const dxil::EntryPoint* entry = scene.entry())
        facts.push_back({"Entry point", entry->name});
    facts.push_back({"Pipeline", text("{}, {}", scene.name, counted(scene.originals.size(), "shader"))});
    if (const dxil::ShaderPtr& other = scene.baseline().shader)
        facts.push_back({"Compared with", other->path == shader.path ? "its previous version" : other->path});
    factSheet(facts);
    paragraph(hint, Role::DimText);
}

void drawChanges(const Scene& scene, const Subject& selected, std::vector<Request>& requests) {
    if (!scene.baseline().shader && scene.baseline().problem.empty())
        return;
    section("CHANGES");
    if (!scene.baseline().shader)
        paragraph(text("Not compared: {}", scene.baseline().problem), Role::Warning);
    else if (scene.changes.empty())
        paragraph("Nothing differs.", Role::DimText);
    for (size_t index = 0; index < std::min(scene.changes.size(), kMostCards); ++index) {
        const Change& change = scene.changes[index];
        if (card(text("changes/{}", index), change.description, Role::Changed,
                 change.subject && change.subject == selected))
            requests.push_back(change.subject ? Request(Select{change.subject}) : ShowView{"diff"});
    }
}

void drawFindings(const Scene& scene, const Subject& selected, std::vector<Request>& requests) {
    section("FINDINGS");
    if (scene.findings.empty() && scene.unchecked.empty())
        paragraph("✓ The checks found nothing wrong in this pipeline.", Role::Success);
    for (size_t index = 0; index < std::min(scene.findings.size(), kMostCards); ++index) {
        const Finding& finding = scene.findings[index];
        const bool isError = finding.severity == Severity::Error;
        const Subject subject = Subject::other("finding", index);
        if (card(text("findings/{}", index), text("{}: {}", isError ? "Error" : "Warning", finding.message),
                 isError ? Role::Error : Role::Warning, subject == selected))
            requests.emplace_back(Select{subject, explain(finding)});
    }
    if (scene.findings.size() > kMostCards)
        paragraph(text("And {} more in the Pipeline view.", scene.findings.size() - kMostCards), Role::DimText);
    if (scene.unchecked.empty())
        return;
    if (scene.findings.empty())
        paragraph("No fault in what could be checked.");
    if (link(text("unchecked\t{} not checked", counted(scene.unchecked.size(), "thing"))))
        requests.emplace_back(ShowView{"pipeline"});
}

}  // namespace

void drawInspector(Workspace& workspace, std::vector<Request>& requests) {
    const ScenePtr scene = workspace.scene();
    if (!scene)
        return paragraph("Whatever you select is explained here.", Role::DimText);
    const Select& selection = workspace.selection();
    const Subject& subject = selection.subject;
    Tab* tab = workspace.currentTab();
    const bool hasSelection = subject || !selection.explanation.title.empty();
    if (hasSelection)
        drawSelection(selection);
    else
        drawShader(*scene, tab ? text("{}. Click anything to learn why it is so.", tab->purpose)
                               : "Saving the source, here or in another editor, compiles it again.");
    if (subject.isOther("finding") && subject.index < scene->findings.size() && (!tab || tab->id != "pipeline"))
        drawFindingActions(scene->findings[subject.index], *scene, requests);
    if (tab && tab->model) {
        ImGui::PushID(tab);
        tab->view->drawModelDetails(tab->model.get(), workspace.frameFor(*tab, requests));
        ImGui::PopID();
    }
    if (!selection.explanation.title.empty()) {
        copyButton("inspector\tCopy", [&] { return report::toText(selection.explanation); });
        if (subject.asInstruction() && tab && tab->id != "code") {
            sameLineOrWrap();
            if (button("inspector\tShow in Code"))
                requests.emplace_back(ShowInstruction{subject.asInstruction()});
        }
    }
    drawChanges(*scene, subject, requests);
    if (!tab || tab->id != "pipeline")  // which lists them itself
        drawFindings(*scene, subject, requests);
}

}  // namespace dxlens::ui
