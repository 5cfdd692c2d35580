#include "core/project/batch.h"

#include "core/dxil/source_map.h"
#include "core/pipeline/positions.h"
#include "core/pipeline/repository.h"
#include "core/support/parallel.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace dxlens::project {
namespace {

/// What is kept of a pipeline once its shaders are dropped.
struct Outcome {
    pipeline::Verdict verdict;
    std::vector<BadFile> badFiles;
    std::vector<std::string> readFiles;
    std::set<dxil::Stage> stages;
};

Outcome outcomeOf(const Resolved& resolved) {
    Outcome outcome{resolved.judge(), resolved.badFiles};
    for (const StoredFilePtr& file : resolved.files)
        if (file->isRead)
            outcome.readFiles.push_back(file->path);
    for (const dxil::ShaderPtr& shader : resolved.shaders) {
        outcome.stages.insert(shader->stage);
        for (const dxil::EntryPoint& entry : shader->entries)
            if (dxil::isRayTracing(entry.stage))
                outcome.stages.insert(entry.stage);
    }
    return outcome;
}

/// Few pipelines get this warning, so their files are read again for its line.
void addPositionWarnings(std::span<const Description> pipelines,
                         std::span<const std::optional<pipeline::PositionUse>> uses, std::vector<Outcome>& outcomes,
                         Store& store) {
    const std::vector<std::pair<size_t, Finding>> warnings = pipeline::checkPositions(uses);
    forEachInParallel(warnings.size(), [&](size_t position) {
        const auto& [index, finding] = warnings[position];
        if (llvm::is_contained(pipelines[index].settings.silencedRules, finding.rule))
            return;
        pipeline::Diagnostic& warning = outcomes[index].verdict.findings.emplace_back(pipeline::Diagnostic{finding});
        const StoredFilePtr file = store.file(pipeline::fileHolding(finding.file));
        for (const pipeline::ShaderFacts& facts : file->facts)
            if (facts.shader().path == finding.file)
                warning.source = dxil::sourceLineOf(facts.sources(), finding.instruction);
    });
}

}  // namespace

size_t BatchResult::count(Severity severity) const {
    return llvm::count_if(findings, [&](const Finding& finding) { return finding.severity == severity; });
}

BatchResult checkFiles(std::span<const Description> pipelines, Progress* progress) {
    Store store;
    std::vector<Store::Reservation> reservations;
    for (const Description& description : pipelines)
        reservations.push_back(store.reserve(description.files));
    std::vector<Outcome> outcomes(pipelines.size());
    std::vector<std::optional<pipeline::PositionUse>> positionUses(pipelines.size());
    if (progress) {
        progress->done = 0;
        progress->total = pipelines.size();
    }
    forEachInParallel(pipelines.size(), [&](size_t index) {
        const Resolved resolved = resolve(pipelines[index], store);
        outcomes[index] = outcomeOf(resolved);
        if (pipelines.size() > 1 && resolved.links(resolved.shaders))
            positionUses[index] = pipeline::positionUseOf(resolved.shaders, resolved.settings.state);
        reservations[index].clear();
        if (progress)
            ++progress->done;
    });
    addPositionWarnings(pipelines, positionUses, outcomes, store);

    BatchResult result{.pipelineCount = pipelines.size()};
    llvm::StringSet<> readFiles;
    llvm::StringMap<size_t> positions;
    llvm::StringSet<> reportedFiles;
    pipeline::UncheckedList unchecked;
    for (auto [description, outcome] : llvm::zip(pipelines, outcomes)) {
        for (BadFile& file : outcome.badFiles)
            if (reportedFiles.insert(file.path).second)
                result.badFiles.push_back(std::move(file));
        readFiles.insert_range(outcome.readFiles);
        result.stages.insert(outcome.stages.begin(), outcome.stages.end());
        for (const pipeline::Unchecked& item : outcome.verdict.unchecked)
            if (pipeline::Unchecked& merged = unchecked.add(item); !description.name.empty())
                merged.pipelines.insert(description.name);
        for (pipeline::Diagnostic& found : outcome.verdict.findings) {
            const auto [position, isNew] = positions.try_emplace(
                text("{}\n{}\n{}\n{}\n{}", found.rule, found.file, found.otherFile, found.message, found.source.line),
                result.findings.size());
            if (isNew)
                result.findings.push_back({std::move(found)});
            std::vector<std::string>& names = result.findings[position->second].pipelines;
            if (!description.name.empty() && (names.empty() || names.back() != description.name))
                names.push_back(description.name);
        }
    }
    result.checkedFileCount = readFiles.size();
    result.unchecked = std::move(unchecked).take();
    return result;
}

}  // namespace dxlens::project
