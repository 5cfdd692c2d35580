#include "core/dxil/stages.h"

#include "core/dxil/shader.h"

#include <algorithm>

namespace dxlens::dxil {
namespace {

size_t rankOf(Stage stage) {
    if (isGraphics(stage))
        return std::ranges::find(kGraphicsStages, stage) - kGraphicsStages.begin();
    return kGraphicsStages.size() + (stage == Stage::Compute ? 0 : 1);
}

}  // namespace

bool runsBefore(Stage left, Stage right) {
    return rankOf(left) < rankOf(right);
}

bool canFeed(Stage producer, Stage consumer) {
    using enum Stage;
    constexpr std::pair<Stage, Stage> kLinks[] = {{Vertex, Hull},    {Vertex, Geometry},    {Vertex, Pixel},
                                                  {Hull, Domain},    {Domain, Geometry},    {Domain, Pixel},
                                                  {Geometry, Pixel}, {Amplification, Mesh}, {Mesh, Pixel}};
    return std::ranges::count(kLinks, std::pair(producer, consumer)) > 0;
}

std::optional<Stage> producerAmong(std::span<const Stage> given, Stage consumer) {
    std::optional<Stage> nearest;
    for (const Stage stage : given) {
        // A stray amplification shader does not part the stages of the vertex path from the pixel shader.
        const bool isStray = stage == Stage::Amplification && consumer != Stage::Mesh;
        if (!isStray && runsBefore(stage, consumer) && (!nearest || runsBefore(*nearest, stage)))
            nearest = stage;
    }
    return nearest && canFeed(*nearest, consumer) ? nearest : std::nullopt;
}

bool writesPosition(const EntryPoint& entry) {
    return std::ranges::count(entry.outputs(), SemanticKind::Position, &SignatureElement::kind) > 0;
}

}  // namespace dxlens::dxil
