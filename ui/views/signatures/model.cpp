#include "ui/views/signatures/model.h"

#include "core/signature/validity.h"
#include "core/signature/wires.h"
#include "ui/frame/scene.h"

#include <algorithm>

namespace dxlens::ui::signatures {
namespace {

using signature::SignatureAnalysis;

std::vector<Sheet> sheetsOf(const dxil::Shader& shader, const dxil::EntryPoint& entry) {
    std::vector<Sheet> sheets;
    for (const SignatureAnalysis& analysis : signature::analyzeSignatures(shader, entry))
        for (const uint32_t stream : signature::streamsOf(analysis.elements))
            sheets.push_back({.analysis = analysis,
                              .stream = stream,
                              .key = std::string(nameOf(analysis.kind)) + (stream == 0 ? "" : std::to_string(stream)),
                              .title = titleOf(analysis, stream)});
    std::ranges::stable_partition(sheets, [](const Sheet& sheet) { return sheet.analysis.isPacked(); });
    return sheets;
}

std::string sentenceOf(const std::vector<Sheet>& sheets) {
    uint32_t rows = 0;
    uint32_t saving = 0;
    size_t packedSheets = 0;
    for (const Sheet& sheet : sheets) {
        if (!sheet.analysis.isPacked())
            continue;
        ++packedSheets;
        rows += sheet.rows();
        saving += sheet.rows() - std::min(sheet.rows(), sheet.rows(signature::Strategy::Optimized));
    }
    if (packedSheets <= 1)
        return text("{}: {}.", sheets.front().title, summarize(sheets.front().analysis, sheets.front().stream));
    return text("{} in {} packed signatures; optimized packing would save {}.", counted(rows, "row"), packedSheets,
                saving == 0 ? "none" : std::to_string(saving));
}

std::vector<std::string> sentencesOf(const std::vector<Finding>& findings) {
    constexpr size_t kMostShown = 2;
    std::vector<std::string> sentences;
    for (size_t index = 0; index < std::min(findings.size(), kMostShown); ++index)
        sentences.push_back(findings[index].message + ' ' + findings[index].fix);
    return sentences;
}

void addDraft(Model& model, const Options& options) {
    model.chosen = std::min(options.sheet, model.sheets.size() - 1);
    const Sheet& sheet = model.sheets[model.chosen];
    model.original = signature::draftOf(sheet.analysis.elements, sheet.stream);
    model.draft = options.draft.value_or(model.original);
    // An edit can arrive while the scene changes.
    std::erase_if(model.draft, [&](const auto& member) { return member.original >= sheet.analysis.elements.size(); });
    model.drafted = {analyzeDraft(sheet.analysis, model.draft), sheet.stream, "draft", sheet.title};
    model.draftFaults = sentencesOf(checkSignature(model.drafted.analysis.elements, sheet.analysis.site));
    model.canSort = sortedForPacking(model.draft, sheet.analysis.site) != model.draft;
}

}  // namespace

std::vector<uint32_t> Sheet::elements() const {
    std::vector<uint32_t> ids;
    for (uint32_t id = 0; id < analysis.elements.size(); ++id)
        if (analysis.elements[id].stream == stream)
            ids.push_back(id);
    return ids;
}

dxil::Signature Sheet::placedBy(std::optional<signature::Strategy> strategy) const {
    return strategy ? analysis.packedBy(*strategy) : analysis.elements;
}

uint32_t Sheet::rows(std::optional<signature::Strategy> strategy) const {
    return usedRows(placedBy(strategy), stream);
}

Expected<Model> buildModel(const Scene& scene, const Options& options) {
    Model model{.faults = sentencesOf(signature::checkSignatures(scene.shader()))};
    model.hasLinks = !signature::stagePairs(scene.shaders()).empty();
    if (scene.entry())
        model.sheets = sheetsOf(scene.shader(), *scene.entry());
    if (!model.sheets.empty()) {
        model.sentence = sentenceOf(model.sheets);
        addDraft(model, options);
    }
    return model;
}

}  // namespace dxlens::ui::signatures
