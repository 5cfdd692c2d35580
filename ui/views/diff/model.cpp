#include "ui/views/diff/model.h"

#include "core/project/compare.h"
#include "core/support/files.h"
#include "core/viewid/analysis.h"
#include "ui/views/code/model.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::ui::comparison {
namespace {

using diff::Status;

constexpr size_t kContextRows = 2;

/// What the passes' logs say about each instruction of the active shader.
class Reasons {
public:
    Reasons(std::span<const PatchStep> steps, size_t shader) {
        for (const PatchStep& step : steps) {
            for (const patch::Edit& edit : step.log.edits) {
                if (edit.shader != shader)
                    continue;
                for (const ir::ValueId id : {edit.origin, edit.result})
                    if (id)
                        reasons_.try_emplace(id, edit.reason);
            }
        }
    }

    /// A log names only the last instruction of new code, so the ones before it share its reason.
    std::vector<std::string_view> of(const std::vector<diff::Row>& rows) const {
        std::vector<std::string_view> found(rows.size());
        for (size_t index = rows.size(); index-- > 0;) {
            const diff::Row& row = rows[index];
            if (row.status == Status::Same)
                continue;
            found[index] = reasons_.lookup(row.before.instruction ? row.before.instruction : row.after.instruction);
            if (found[index].empty() && row.status == Status::Added && index + 1 < rows.size())
                found[index] = found[index + 1];
        }
        return found;
    }

private:
    llvm::DenseMap<ir::ValueId, std::string_view> reasons_;
};

/// The Code view's spelling, in which a `dx.op` call is short enough for half of the window.
std::string spelled(const code::Model& listing, diff::Place place) {
    if (!place.instruction)
        return place.block ? listing.printer.label(place.block).substr(1) + ':' : "";
    const auto line = listing.instructionLines.find(place.instruction);
    return line == listing.instructionLines.end() ? "" : listing.lines[line->second].text;
}

class LineBuilder {
public:
    LineBuilder(Model& model, const Scene& scene, const Options& options)
        : model_(model), options_(options), reasons_(model.steps, scene.active),
          before_(code::buildModel(*model.before, model.steps.empty() ? *model.before : scene.original(), false)),
          after_(code::buildModel(*model.after, scene.original(), false)) {}

    void add(const diff::FunctionDiff& function) {
        if (function.counts.total() > 0 || options_.showsAllCode) {
            model_.lines.push_back({.kind = Line::Kind::Function, .before = caption(function)});
            const std::vector<std::string_view> reasons = reasons_.of(function.rows);
            size_t next = 0;
            for (const diff::Hunk hunk : hunksOf(function, kContextRows)) {
                addUnchanged(function, next, hunk.first);
                for (next = hunk.first; next < hunk.end; ++next)
                    addRow(function.rows[next], reasons[next]);
            }
            addUnchanged(function, next, function.rows.size());
        }
        rowsAbove_ += function.rows.size();
    }

private:
    static std::string caption(const diff::FunctionDiff& function) {
        if (!function.before || !function.after)
            return text("{} ({})", function.name, function.before ? "removed" : "new");
        return text("{}   +{} -{} ~{}", function.name, function.counts.added, function.counts.removed,
                    function.counts.changed);
    }

    void addRow(const diff::Row& row, std::string_view reason) {
        if (row.status != Status::Same)
            model_.marks[model_.lines.size()] = colorOf(row.status).faded(0.14F);
        model_.lines.push_back({.row = row,
                                .before = spelled(before_, row.before),
                                .after = spelled(after_, row.after),
                                .reason = std::string(reason)});
    }

    void addUnchanged(const diff::FunctionDiff& function, size_t first, size_t end) {
        const size_t fold = rowsAbove_ + first;
        if (end - first > 1 && !options_.showsAllCode && !options_.unfolded.contains(fold)) {
            model_.lines.push_back(
                {.kind = Line::Kind::Fold, .before = counted(end - first, "unchanged line"), .fold = fold});
            return;
        }
        for (size_t index = first; index < end; ++index)
            addRow(function.rows[index], {});
    }

    Model& model_;
    const Options& options_;
    Reasons reasons_;
    code::Model before_;
    code::Model after_;
    size_t rowsAbove_ = 0;
};

void choosePair(Model& model, const Scene& scene, const Options& options) {
    if (scene.patches.empty()) {
        model.before = scene.baseline().shader.get();
        model.after = &scene.shader();
        if (!model.before)
            return;
        const bool sharesName = fileName(model.before->path) == fileName(model.after->path);
        model.title = sharesName ? "Against its other build"
                                 : text("{} → {}", fileName(model.before->path), fileName(model.after->path));
        return;
    }
    const bool isOneStep = options.step >= 1 && options.step <= scene.patches.size();
    const size_t first = isOneStep ? options.step - 1 : 0;
    model.steps = std::span(scene.patches).subspan(first, isOneStep ? 1 : scene.patches.size());
    model.before = (first == 0 ? scene.originals : scene.patches[first - 1].shaders)[scene.active].get();
    model.after = model.steps.back().shaders[scene.active].get();
    std::vector<std::string> passes;
    for (const PatchStep& step : model.steps)
        passes.push_back(step.pass);
    model.title = "After " + llvm::join(passes, ", ");
}

}  // namespace

Color colorOf(Status status) {
    static constexpr Role kRoles[] = {Role::DimText, Role::Added, Role::Removed, Role::Changed};
    return kRoles[static_cast<size_t>(status)];
}

Expected<Model> buildModel(const Scene& scene, const Options& options) {
    Model model;
    choosePair(model, scene, options);
    if (!model.before)
        return model;
    DXLENS_ASSIGN(model.diff,
                  model.steps.empty()
                      ? project::compare(scene.baseline(), scene.resolved->withFile(scene.originals[scene.active]))
                      : diff::compare(*model.before, *model.after, diff::Kinship::Patched));
    if (model.diff.instructions.total() > 0 || options.showsAllCode) {
        LineBuilder lines(model, scene, options);
        for (const diff::FunctionDiff& function : model.diff.functions)
            lines.add(function);
    }
    const auto isViewId = [](const diff::SectionDiff& section) { return section.after.topic == diff::Topic::ViewId; };
    if (llvm::any_of(model.diff.sections, isViewId) && viewid::canAnalyze(*model.before) &&
        viewid::canAnalyze(*model.after))
        model.viewIdStates = {viewid::computeState(*model.before, model.before->entry()),
                              viewid::computeState(*model.after, model.after->entry())};
    return model;
}

}  // namespace dxlens::ui::comparison
