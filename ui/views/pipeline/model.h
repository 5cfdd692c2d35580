#pragma once

#include "core/pipeline/bindings.h"
#include "core/pipeline/diagnostic.h"
#include "core/signature/wires.h"
#include "ui/frame/scene.h"
#include "ui/picture/color.h"
#include "ui/picture/subject.h"

#include <llvm/ADT/StringMap.h>

namespace dxlens::ui {

struct PipelineOptions {
    uint32_t views = 1;
    friend bool operator==(const PipelineOptions&, const PipelineOptions&) = default;
};

struct StageLink {
    signature::StagePair stages;  ///< positions in PipelineModel::shaders
    signature::Link link;
};

struct PipelineModel {
    std::vector<dxil::ShaderPtr> shaders;
    std::vector<StageLink> links;
    pipeline::BindingMap bindings;
    std::vector<pipeline::Diagnostic> findings;
    std::vector<pipeline::Unchecked> unchecked;
    std::string sentence;
    llvm::StringMap<std::vector<size_t>> findingsBySubject;  ///< under the names that Subject::semantic gives

    /// The findings about a semantic, resource or export that have an end in this shader, errors first.
    std::vector<size_t> findingsAbout(std::string_view name, size_t shader) const;
    /// Those about any row of an element on one side of a stage, which may have the same semantic among its inputs and
    /// its outputs.
    std::vector<size_t> findingsAbout(const dxil::SignatureElement& element, size_t shader, bool isInput) const;
    /// The colour of the first; none for no findings.
    Color alarmOf(std::span<const size_t> positions) const;
    /// Puts their messages and fixes behind an explanation's reasons.
    Explanation withFindings(Explanation explanation, std::span<const size_t> positions) const;
};

Expected<PipelineModel> buildPipelineModel(const Scene& scene, const PipelineOptions& options);

inline constexpr std::string_view kFindingSubject = "finding";
/// What stands for findings in `litBy`.
std::vector<Subject> findingSubjects(std::span<const size_t> positions);
Color colorOf(Severity severity);

}  // namespace dxlens::ui
