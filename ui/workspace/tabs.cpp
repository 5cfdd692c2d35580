#include "ui/workspace/tabs.h"

#include "ui/views/views.h"

namespace dxlens::ui {

void Tab::update(const ScenePtr& current, uint64_t currentPipeline, Jobs& jobs) {
    if (isBuilding || (wantedScene == current && !view->hasNewOptions()))
        return;
    if (wantedScene != current)
        view->enter(*current);
    wantedScene = current;
    isBuilding = true;
    jobs.start(text("Building {}", title),
               [this, current, currentPipeline, build = view->prepareBuild()](Progress& progress) -> Jobs::Finish {
                   Expected<View::ModelPtr> result = build(*current, progress);
                   const View::ModelPtr built = result ? *result : nullptr;
                   return
                       [this, current, currentPipeline, built, problem = result ? "" : messageOf(result.takeError())] {
                           isBuilding = false;
                           if (wantedScene != current)
                               return;
                           model = built;  // first, as the old one may point into the old scene
                           scene = current;
                           pipeline = currentPipeline;
                           error = problem;
                           ++modelVersion;
                       };
               });
}

bool Tab::showsShaderOf(const Scene& other) const {
    return scene && scene->name == other.name && scene->original().path == other.original().path &&
           scene->activeEntry == other.activeEntry;
}

void Tab::dropModel() {
    model.reset();
    scene.reset();
    wantedScene.reset();
    error.clear();
}

std::vector<Tab> makeTabs() {
    std::vector<Tab> tabs;
    const auto add = [&](std::string_view id, std::string_view title, std::string_view purpose, Question question,
                         std::string_view page, std::unique_ptr<View> view) {
        tabs.push_back({id, title, purpose, question, page, std::move(view)});
    };
    add("overview", "Overview", "The container, the resources and the constant buffers", Question::Contents,
        "layouts.md", makeOverviewView());
    add("signatures", "Signatures", "How inputs and outputs are packed into registers", Question::Linkage,
        "signatures.md", makeSignaturesView());
    add("pipeline", "Pipeline", "How the stages and the root signature link", Question::Linkage, "check.md",
        makePipelineView());
    add("viewid", "ViewID", "Which outputs depend on SV_ViewID and on each input", Question::Linkage, "viewid.md",
        makeViewIdView());
    add("records", "Records", "The layout of shader records and tables", Question::Memory, "records.md",
        makeRecordsView());
    add("urb", "URB", "Where tessellation data lies in Intel's Unified Return Buffer", Question::Memory, "urb.md",
        makeUrbView());
    add("stack", "Stack", "The stack frames of ray-tracing shaders", Question::Memory, "stack.md", makeStackView());
    add("graph", "Graph", "The nodes of a work graph, and the records between them", Question::Linkage,
        "work-graphs.md", makeGraphView());
    add("code", "Code", "The IR, beside its HLSL, its SPIR-V or its control flow", Question::Contents,
        "window.md#reading-the-code", makeCodeView());
    add("diff", "Diff", "Before and after a patch, a reload or another build", Question::Change, "diff.md",
        makeDiffView());
    add("run", "Run", "What the shaders give, original and patched, and their faults", Question::Values, "run.md",
        makeRunView());
    add("debug", "Debug", "One thread, pixel or ray, line by line", Question::Values, "debug.md", makeDebugView());
    add("cost", "Cost", "Instructions, live values and registers, before and after a change", Question::Change,
        "cost.md", makeCostView());
    return tabs;
}

}  // namespace dxlens::ui
