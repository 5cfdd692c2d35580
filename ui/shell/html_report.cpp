#include "ui/shell/html_report.h"

#include "core/report/inspection.h"
#include "core/support/files.h"
#include "ui/picture/svg.h"
#include "ui/shell/driver.h"
#include "ui/widgets/export/picture_export.h"

namespace dxlens::ui {
namespace {

constexpr std::string_view kStyle =
    "body{font:15px/1.5 Ubuntu,'Segoe UI',sans-serif;color:#1a1f29;max-width:1080px;margin:2em auto;padding:0 1em}"
    "h2{border-top:1px solid #cdd3dc;padding-top:1em}svg{max-width:100%;height:auto}"
    "pre{background:#f3f5f8;padding:1em;overflow:auto}.error{color:#cb2431}.warning{color:#9e6500}";

/// A report is for sharing, and its reader has other folders.
std::string errorWithoutFolder(const project::BadFile& file) {
    llvm::StringRef error = file.error;
    return error.consume_front(file.path) ? fileName(file.path) + error.str() : file.error;
}

std::string findingsAndPatches(const Scene& scene) {
    std::string html;
    for (const PatchStep& step : scene.patches)
        html += xmlElement("p", text("Patched with {}: {}", step.pass, step.log.summary));
    html += xmlElement("h2", "Findings");
    for (const project::BadFile& file : scene.resolved->badFiles)
        html += text(R"(<p><b class="error">cannot be used</b>: {}</p>)", escapedXml(errorWithoutFolder(file)));
    if (scene.findings.empty())
        html += xmlElement("p", scene.unchecked.empty() ? "The checks found nothing wrong."
                                                        : "No fault in what could be checked.");
    for (const Finding& finding : scene.findings)
        html += text(R"(<p><b class="{0}">{0}</b> in {1}: {2} <i>{3}</i></p>)", nameOf(finding.severity),
                     escapedXml(fileName(finding.file)), escapedXml(finding.message), escapedXml(finding.fix));
    if (scene.unchecked.empty())
        return html;
    html += xmlElement("h2", "Not checked") + "<ul>\n";
    for (const std::string& sentence : scene.unchecked)
        html += xmlElement("li", sentence);
    return html + "</ul>\n";
}

/// Empty if the view does not apply.
std::string figure(Driver& driver, size_t member, const Tab& tab) {
    Workspace& workspace = driver.workspace();
    workspace.goTo({workspace.place().pipeline, member, 0, std::string(tab.id)});
    if (workspace.currentTab() != &tab)
        return {};
    driver.settle();
    if (!tab.error.empty())
        return xmlElement("h3", tab.title) + xmlElement("p", tab.error);
    const std::vector<const CanvasState*> canvases = driver.context().drawnCanvases();
    return canvases.empty() ? ""
                            : xmlElement("h3", tab.title) + toSvg(figureOf(canvases), Theme::Light, Tooltips::With);
}

}  // namespace

Expected<std::string> htmlReport(const Recipe& recipe, std::optional<size_t> member, const std::string& compiler) {
    DXLENS_ASSIGN(const std::unique_ptr<Driver> driver, Driver::create({1700, 1000}, {.compiler = compiler}));
    Workspace& workspace = driver->workspace();
    workspace.openRecipes({recipe}, {});
    driver->settle();
    const ScenePtr scene = workspace.scene();
    if (!scene)
        return failure("{}: has no shader to report on; mend its files first", recipe.name);

    std::string html =
        text("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{}<style>{}</style>\n{}{}",
             xmlElement("title", recipe.name), kStyle, xmlElement("h1", recipe.name), findingsAndPatches(*scene));
    for (const Tab& tab : workspace.tabs())
        if (tab.id == "pipeline" && !member)
            html += figure(*driver, 0, tab);
    for (const auto [index, shader] : llvm::enumerate(scene->shaders())) {
        if (member && member != index)
            continue;
        html += xmlElement("h2", fileName(shader->path));
        for (const Tab& tab : workspace.tabs())
            if (tab.id != "pipeline" && tab.id != "code" && tab.id != "diff" && tab.id != "run")
                html += figure(*driver, index, tab);
        dxil::Shader named = *shader;
        named.path = fileName(shader->path);  // a report is for sharing, and its reader has other folders
        Expected<std::string> analyses = report::inspectionText(named, scene->checkSettings->application);
        html += text("<details><summary>As text</summary>{}</details>\n",
                     xmlElement("pre", analyses ? *analyses : messageOf(analyses.takeError())));
    }
    return html + "</html>\n";
}

}  // namespace dxlens::ui
