#include "core/patch/passes/repack/nets.h"

#include "core/dxil/stages.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <set>

namespace dxlens::patch {
namespace {

unsigned outputsNode(size_t shader) {
    return static_cast<unsigned>(2 * shader);
}

unsigned inputsNode(size_t shader) {
    return outputsNode(shader) + 1;
}

/// The ends that some pipeline leaves without a partner.
struct LooseEnds {
    std::map<size_t, Net::OtherReaders> outputs;
    std::set<size_t> inputs;
};

LooseEnds looseEndsOf(std::span<const dxil::Shader> shaders, Pipelines pipelines) {
    LooseEnds loose;
    for (const std::vector<size_t>& members : pipelines) {
        std::vector<dxil::Stage> stages;
        for (const size_t member : members)
            stages.push_back(shaders[member].stage);
        const std::vector<signature::StagePair> pairs = signature::stagePairs(stages);
        for (size_t index = 0; index < members.size(); ++index) {
            const dxil::Stage stage = stages[index];
            if (stage != dxil::Stage::Mesh && std::ranges::count(pairs, index, &signature::StagePair::consumer) == 0)
                loose.inputs.insert(members[index]);
            if (std::ranges::count(pairs, index, &signature::StagePair::producer) > 0)
                continue;
            const bool isLast = llvm::none_of(
                stages, [&](dxil::Stage other) { return dxil::isGraphics(other) && dxil::runsBefore(stage, other); });
            Net::OtherReaders& readers = loose.outputs[members[index]];
            (isLast && stage != dxil::Stage::Hull ? readers.rasterizer : readers.unknown) = true;
        }
    }
    return loose;
}

}  // namespace

std::vector<Net> netsOf(std::span<const dxil::Shader> shaders, std::span<const signature::StagePair> pairs,
                        Pipelines pipelines) {
    llvm::IntEqClasses ends(outputsNode(shaders.size()));
    for (const auto [producer, consumer] : pairs)
        ends.join(outputsNode(producer), inputsNode(consumer));
    LooseEnds loose = looseEndsOf(shaders, pipelines);

    // By their first link in stage order, so that what a net's consumers feed has been pruned before it.
    std::vector<Net> nets;
    std::map<unsigned, size_t> positions;
    for (const signature::StagePair pair : pairs) {
        const auto [position, isNew] = positions.try_emplace(ends.findLeader(outputsNode(pair.producer)), nets.size());
        Net& net = isNew ? nets.emplace_back() : nets[position->second];
        net.links.push_back({pair});
        Net::OtherReaders& readers =
            net.producers.try_emplace(pair.producer, loose.outputs[pair.producer]).first->second;
        readers.rasterizer |= shaders[pair.consumer].stage == dxil::Stage::Pixel;
        net.hasUnknownProducer |= loose.inputs.contains(pair.consumer);
    }
    std::ranges::reverse(nets);
    return nets;
}

}  // namespace dxlens::patch
