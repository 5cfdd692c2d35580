#include "core/patch/passes/relink.h"

#include "core/dxil/stages.h"
#include "core/signature/input_alignment.h"
#include "core/signature/linkage.h"
#include "core/signature/packer.h"
#include "core/signature/wording.h"

#include <algorithm>
#include <numeric>
#include <set>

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

std::vector<std::vector<size_t>> eachOf(Pipelines pipelines, size_t shaderCount) {
    if (!pipelines.empty())
        return {pipelines.begin(), pipelines.end()};
    std::vector<size_t> all(shaderCount);
    std::iota(all.begin(), all.end(), 0);
    return {all};
}

}  // namespace

Error requireLinked(std::span<const Shader> shaders, Pipelines pipelines) {
    for (const std::vector<size_t>& members : eachOf(pipelines, shaders.size())) {
        std::vector<dxil::ShaderPtr> borrowed;
        for (const size_t member : members)
            borrowed.emplace_back(dxil::ShaderPtr(), &shaders[member]);
        for (const Finding& finding : signature::checkLinkage(borrowed))
            if (finding.severity == Severity::Error)
                return failure("{}: the stages do not link: {} {}", finding.file, finding.message, finding.fix);
    }
    return Error::success();
}

Expected<std::vector<signature::StagePair>> pipelineLinks(std::span<const Shader> shaders, Pipelines pipelines) {
    std::vector<signature::StagePair> links;
    std::set<std::pair<size_t, size_t>> seen;
    for (const std::vector<size_t>& members : eachOf(pipelines, shaders.size())) {
        std::vector<dxil::Stage> stages;
        for (const size_t member : members) {
            const Shader& shader = shaders[member];
            const auto earlier = std::ranges::find(stages, shader.stage);
            if (earlier != stages.end() &&
                signature::pointOf(shader.stage, SignatureKind::Output) != signature::Point::None)
                return failure(
                    "{} and {} are both {} shaders; give the stages of one pipeline, or list several in a manifest",
                    shaders[members[earlier - stages.begin()]].path, shader.path, dxil::nameOf(shader.stage));
            stages.push_back(shader.stage);
        }
        for (const auto [producer, consumer] : signature::stagePairs(stages))
            if (seen.emplace(members[producer], members[consumer]).second)
                links.push_back({members[producer], members[consumer]});
    }
    std::ranges::stable_sort(links, dxil::runsBefore,
                             [&](signature::StagePair link) { return shaders[link.consumer].stage; });
    return links;
}

Expected<EditLog> relink(std::span<Shader> shaders, Pipelines pipelines) {
    DXLENS_ASSIGN(const std::vector<signature::StagePair> pairs, pipelineLinks(shaders, pipelines));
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
    DXLENS_TRY(requireLinked(shaders, pipelines));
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
