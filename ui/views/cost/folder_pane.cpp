#include "ui/views/cost/folder_pane.h"

#include "core/support/paths.h"
#include "ui/views/cost/pictures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

#include <algorithm>

namespace dxlens::ui::cost_view {
namespace {

constexpr std::string_view kFileSubject = "cost-file:";
constexpr size_t kMostFolderColumns = 5;

void chooseFolder(const Frame& frame, std::string title, std::string& target) {
    frame.request(ChooseFile{.title = std::move(title),
                             .purpose = ChooseFile::Purpose::Folder,
                             .use = [&target](const std::string& path) -> Expected<std::string> {
                                 target = path;
                                 return std::string();
                             },
                             .beside = frame.scene.original().path});
}

Explanation explainSummary(const measure::Summary& summary) {
    Explanation explanation{summary.path};
    for (size_t figure = 0; figure < summary.after.size(); ++figure)
        if (const std::string cell = measure::cellOf(summary, figure); cell != "0" && cell != "-")
            explanation.facts.push_back({measure::allFigures()[figure].label, cell});
    for (const std::string& sentence : {summary.error, summary.gpuProblem, summary.driver})
        if (!sentence.empty())
            explanation.reasons.push_back(sentence);
    return explanation;
}

}  // namespace

void FolderPane::draw(const Frame& frame, const std::string& gpu) {
    drawToolbar(frame, gpu);
    if (summaries_.empty())
        return emptyState(isMeasuring_ ? "Measuring" : "Which shaders cost the most?",
                          "Measure a folder to sort its shaders by any figure. Choose an earlier build, or apply a "
                          "patch, to sort them by their change.");
    drawResults(frame);
}

void FolderPane::drawToolbar(const Frame& frame, const std::string& gpu) {
    measure::Batch batch{.paths = {folder_.empty() ? folderOf(absolutePath(frame.scene.original().path)) : folder_},
                         .before = before_,
                         .passes = before_.empty() ? frame.scene.passes() : "",
                         .request = {.wantsSources = false}};
    if (!gpu.empty())
        batch.request.gpus = {gpu};
    if (primaryButton("Measure", isMeasuring_ ? "It is running; the status line can cancel it" : ""))
        start(frame, batch);
    sameLineOrWrap();
    if (button("Choose folder"))
        chooseFolder(frame, "The folder to measure", folder_);
    sameLineOrWrap();
    if (button("Choose earlier build"))
        chooseFolder(frame, "The earlier build, with the same file names", before_);
    if (!before_.empty()) {
        sameLineOrWrap();
        if (button("Forget earlier build"))
            before_.clear();
    }
    const bool isShown = !summaries_.empty() && batch.paths == measured_.paths && batch.before == measured_.before &&
                         batch.passes == measured_.passes && batch.request.gpus == measured_.request.gpus;
    paragraph(text("{} {}{}{}{}.", isShown ? "Measured" : "To be measured:", batch.paths.front(),
                   batch.before.empty() ? "" : " against " + batch.before,
                   batch.passes.empty() ? "" : " with the patch " + batch.passes,
                   gpu.empty() ? "" : ", also on " + captionOf(gpu)),
              isShown || summaries_.empty() ? Role::DimText : Role::Warning, Font::Small);
}

void FolderPane::start(const Frame& frame, measure::Batch batch) {
    isMeasuring_ = true;
    frame.request(
        RunLongJob{"Measuring the folder", [this, batch = std::move(batch)](Progress& progress) -> RunJob::Finish {
                       Expected<std::vector<measure::Summary>> result = measure::measureFiles(batch, progress);
                       auto summaries = std::make_shared<std::vector<measure::Summary>>();
                       if (result)
                           *summaries = std::move(*result);
                       else
                           summaries->push_back({.path = batch.paths.front(), .error = messageOf(result.takeError())});
                       return [this, batch, summaries, wasCancelled = progress.isCancelled.load()] {
                           isMeasuring_ = false;
                           wasCancelled_ = wasCancelled;
                           measured_ = batch;
                           summaries_ = std::move(*summaries);
                           order_.isByChange = batch.compares();
                           if (batch.request.gpus.empty() && measure::allFigures()[order_.figure].needsDriver())
                               order_.figure = 0;
                           sort();
                       };
                   }});
}

void FolderPane::sort() {
    measure::sortBy(order_, summaries_);
    columns_ = measure::columnsFor(summaries_, {order_.figure});
    // Where room is short, the driver's figures come before the sizes of arrays.
    if (columns_.size() > kMostFolderColumns)
        std::stable_partition(columns_.begin() + 2, columns_.end(),
                              [](size_t figure) { return measure::allFigures()[figure].needsDriver(); });
    columns_.resize(std::min(columns_.size(), kMostFolderColumns));
    tally_ = measure::tallyOf(summaries_, measured_.compares(), order_.figure);
}

void FolderPane::drawResults(const Frame& frame) {
    if (wasCancelled_)
        banner("It was cancelled, so these are only some of the shaders.", Role::Warning);
    std::vector<std::string> labels;
    for (const measure::Figure& figure : measure::allFigures())
        if (!figure.needsDriver() || !measured_.request.gpus.empty())
            labels.push_back(figure.label);
    if (dropdown("Sort by", order_.figure, labels))
        sort();
    if (measured_.compares()) {
        sameLineOrWrap();
        if (toggle("By change", order_.isByChange))
            sort();
    }
    paragraph(tally_);
    std::vector<Column> columns = {{"Shader"}};
    for (const size_t figure : columns_)
        columns.push_back(
            {measure::allFigures()[figure].label, std::max(textWidth(measure::allFigures()[figure].label) + 6, 76.0F)});
    table(frame, "folder", columns, summaries_.size(), [&](size_t row) { return rowOf(summaries_[row]); });
}

TableRow FolderPane::rowOf(const measure::Summary& summary) const {
    const std::string& folder = summary.isRemoved ? measured_.before : measured_.paths.front();
    TableRow row{{pathToStore(folder, summary.path) + measure::remarkOn(summary, measured_.compares())},
                 Subject::other(text("{}{}", kFileSubject, summary.path)),
                 [summary] { return explainSummary(summary); }};
    for (const size_t figure : columns_)
        row.cells.push_back(measure::cellOf(summary, figure));
    if (!summary.error.empty()) {
        row.cells.front() = summary.error;
        row.textColor = Role::Warning;
    } else if (!summary.before.empty()) {
        row.textColor = colorOfChange(measure::allFigures()[order_.figure], summary.before[order_.figure],
                                      summary.after[order_.figure]);
    }
    return row;
}

void FolderPane::drawDetails(const Frame& frame) const {
    if (llvm::StringRef path = frame.selected.name; path.consume_front(kFileSubject) && link("Open this shader"))
        frame.request(OpenFiles{{path.str()}});
}

}  // namespace dxlens::ui::cost_view
