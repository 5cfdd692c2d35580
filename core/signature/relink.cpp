#include "core/signature/relink.h"

#include "core/signature/linkage.h"
#include "core/signature/packer.h"
#include "core/signature/validity.h"
#include "core/signature/wording.h"

#include <algorithm>

namespace dxlens::signature {
namespace {

using dxil::Shader;
using dxil::Signature;
using dxil::SignatureKind;

Error incurable(const Finding& finding) {
    return failure("no move can cure this: {} {}", finding.message, finding.fix);
}

/// Where each wired element must start; none for the others.
Expected<std::vector<Location>> wiredLocations(const Shader& producer, const Signature& inputs, const Link& link,
                                               SignatureKind kind) {
    std::vector<Location> locations(inputs.size());
    for (const Wire& wire : link.wires) {
        if (!wire.from || wire.to.kind != kind)
            continue;
        const dxil::SignatureElement& output = wire.from->in(producer.entry());
        const Location start = {static_cast<int32_t>(output.startRow + wire.from->row - wire.to.row), output.startCol};
        Location& location = locations[wire.to.element];
        if (!start.isAllocated() || (wire.to.row > 0 && location != start))
            return failure("no move can cure this: {} is one array, but {} does not write its rows one below the "
                           "other. Declare it in the same way in both stages.",
                           inputs[wire.to.element].displayName(), theShader(producer.stage));
        location = start;
    }
    return locations;
}

/// Values that the hardware supplies stay where they are if there is still room, and else take the first free spot.
void placeSupplied(const Signature& inputs, Site site, std::vector<Location>& locations) {
    Grid grid;
    for (uint32_t id = 0; id < inputs.size(); ++id)
        if (locations[id].isAllocated())
            grid.place(shapeOf(inputs[id], id, site), locations[id]);
    for (uint32_t id = 0; id < inputs.size(); ++id) {
        if (locations[id].isAllocated() || !inputs[id].isAllocated())
            continue;
        const Shape shape = shapeOf(inputs[id], id, site);
        locations[id] = grid.check(shape, locationOf(inputs[id])) ? grid.find(shape) : locationOf(inputs[id]);
        if (locations[id].isAllocated())
            grid.place(shape, locations[id]);
    }
}

void logMoves(const Signature& before, const Signature& after, size_t shader, dxil::Stage producer,
              patch::EditLog& log) {
    for (size_t id = 0; id < before.size(); ++id)
        if (locationOf(before[id]) != locationOf(after[id]))
            log.edits.push_back(
                {.shader = shader,
                 .reason = text("{} moves from {} to {} to fit {}", before[id].displayName(), registerName(before[id]),
                                registerName(after[id]), theShader(producer))});
}

}  // namespace

Error requireOnlyMisplacements(const Shader& producer, const Shader& consumer, const Link& link) {
    if (const std::vector<Finding> findings = checkStageStates(producer, consumer, link); !findings.empty())
        return incurable(findings.front());
    for (const Wire& wire : link.wires)
        if (isBroken(wire.state) && !isMisplaced(wire.state))
            return incurable(*checkWire(producer, consumer, link, wire));
    return Error::success();
}

Error requireLinked(std::span<const Shader> shaders) {
    std::vector<dxil::ShaderPtr> borrowed;
    for (const Shader& shader : shaders)
        borrowed.emplace_back(dxil::ShaderPtr(), &shader);
    for (const Finding& finding : checkLinkage(borrowed))
        if (finding.severity == Severity::Error)
            return failure("{}: the stages do not link: {} {}", finding.file, finding.message, finding.fix);
    return Error::success();
}

Expected<std::array<Signature, 3>> alignInputs(const Shader& producer, const Shader& consumer, const Link& link) {
    DXLENS_TRY(requireOnlyMisplacements(producer, consumer, link));
    std::array<Signature, 3> signatures = consumer.entry().signatures;
    for (const SignatureKind kind : dxil::kSignatureKinds) {
        const auto needsMove = [&](const Wire& wire) { return wire.to.kind == kind && isMisplaced(wire.state); };
        if (std::ranges::none_of(link.wires, needsMove))
            continue;
        Signature& inputs = signatures[static_cast<size_t>(kind)];
        const Site site = siteOf(consumer, consumer.entry(), kind);
        DXLENS_ASSIGN(std::vector<Location> locations, wiredLocations(producer, inputs, link, kind));
        placeSupplied(inputs, site, locations);
        inputs = movedTo(inputs, locations);
        if (const std::vector<Finding> findings = checkSignature(inputs, site); !findings.empty())
            return failure("no move can cure this: in the registers of {}, {} Declare the members in the same way in "
                           "both stages.",
                           theShader(producer.stage), findings.front().message);
    }
    return signatures;
}

Expected<std::vector<StagePair>> pipelineLinks(std::span<const Shader> shaders) {
    std::vector<dxil::Stage> stages;
    for (const Shader& shader : shaders) {
        const auto earlier = std::ranges::find(stages, shader.stage);
        if (earlier != stages.end() && pointOf(shader.stage, SignatureKind::Output) != Point::None)
            return failure("{} and {} are both {} shaders; give the stages of one pipeline",
                           shaders[earlier - stages.begin()].path, shader.path, dxil::nameOf(shader.stage));
        stages.push_back(shader.stage);
    }
    return stagePairs(stages);
}

Expected<patch::EditLog> relink(std::span<Shader> shaders) {
    DXLENS_ASSIGN(const std::vector<StagePair> pairs, pipelineLinks(shaders));
    patch::EditLog log{.pass = "relink"};
    for (const StagePair pair : pairs) {
        const Shader& producer = shaders[pair.producer];
        Shader& consumer = shaders[pair.consumer];
        DXLENS_ASSIGN(auto aligned,
                      within(consumer.path, alignInputs(producer, consumer, linkStages(producer, consumer))));
        dxil::EntryPoint& entry = consumer.entries.front();
        for (size_t list = 0; list < aligned.size(); ++list)
            logMoves(entry.signatures[list], aligned[list], pair.consumer, producer.stage, log);
        entry.signatures = std::move(aligned);
        if (passesThrough(entry))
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

}  // namespace dxlens::signature
