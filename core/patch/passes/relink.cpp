#include "core/patch/passes/relink.h"

#include "core/signature/input_alignment.h"
#include "core/signature/linkage.h"
#include "core/signature/packer.h"
#include "core/signature/wording.h"

#include <algorithm>

namespace dxlens::patch {
namespace {

using dxil::Shader;
using dxil::Signature;
using dxil::SignatureKind;

void logMoves(const Signature& before, const Signature& after, size_t shader, dxil::Stage producer, EditLog& log) {
    for (size_t id = 0; id < before.size(); ++id)
        if (signature::locationOf(before[id]) != signature::locationOf(after[id]))
            log.edits.push_back({.shader = shader,
                                 .reason = text("{} moves from {} to {} to fit {}", before[id].displayName(),
                                                signature::registerName(before[id]), signature::registerName(after[id]),
                                                signature::theShader(producer))});
}

}  // namespace

Error requireLinked(std::span<const Shader> shaders) {
    std::vector<dxil::ShaderPtr> borrowed;
    for (const Shader& shader : shaders)
        borrowed.emplace_back(dxil::ShaderPtr(), &shader);
    for (const Finding& finding : signature::checkLinkage(borrowed))
        if (finding.severity == Severity::Error)
            return failure("{}: the stages do not link: {} {}", finding.file, finding.message, finding.fix);
    return Error::success();
}

Expected<std::vector<signature::StagePair>> pipelineLinks(std::span<const Shader> shaders) {
    std::vector<dxil::Stage> stages;
    for (const Shader& shader : shaders) {
        const auto earlier = std::ranges::find(stages, shader.stage);
        if (earlier != stages.end() &&
            signature::pointOf(shader.stage, SignatureKind::Output) != signature::Point::None)
            return failure("{} and {} are both {} shaders; give the stages of one pipeline",
                           shaders[earlier - stages.begin()].path, shader.path, dxil::nameOf(shader.stage));
        stages.push_back(shader.stage);
    }
    return signature::stagePairs(stages);
}

Expected<EditLog> relink(std::span<Shader> shaders) {
    DXLENS_ASSIGN(const std::vector<signature::StagePair> pairs, pipelineLinks(shaders));
    EditLog log{.pass = "relink"};
    for (const signature::StagePair pair : pairs) {
        const Shader& producer = shaders[pair.producer];
        Shader& consumer = shaders[pair.consumer];
        DXLENS_ASSIGN(auto aligned, within(consumer.path,
                                           alignInputs(producer, consumer, signature::linkStages(producer, consumer))));
        dxil::EntryPoint& entry = consumer.entries.front();
        for (size_t list = 0; list < aligned.size(); ++list)
            logMoves(entry.signatures[list], aligned[list], pair.consumer, producer.stage, log);
        entry.signatures = std::move(aligned);
        if (signature::passesThrough(entry))
            entry.signature(SignatureKind::Output) = entry.inputs();
    }
    DXLENS_TRY(requireLinked(shaders));
    log.figures.push_back({"inputs_moved", static_cast<int64_t>(log.edits.size())});
    if (pairs.empty())
        log.summary = "Nothing to relink: no two of these shaders follow each other in a pipeline.";
    else if (log.edits.empty())
        log.summary = "Every input is already where the stage before writes it.";
    else
        log.summary = text("Moved {} to where the stage before writes.", counted(log.edits.size(), "input"));
    return log;
}

}  // namespace dxlens::patch
