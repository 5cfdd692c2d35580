#pragma once

#include "core/scenario/generate/contents.h"

namespace dxlens::scenario {

/// Adds resources to a scenario that is being generated.
class Generator {
public:
    /// Buffers get about `elements` elements.
    Generator(Scenario& scenario, uint32_t elements) : scenario_(scenario), elements_(elements) {}

    Scenario& scenario() { return scenario_; }
    ResourceNeed needOf(const dxil::Shader& shader, size_t resource);

    /// New contents each time.
    Resource contents(const ResourceNeed& need);
    /// Buffers are new each time. A texture, sampler or scene that is already there is shared.
    View add(const ResourceNeed& need);
    /// Binds the resource, or the first elements of an array, where nothing is bound yet.
    void bind(const ResourceNeed& need);
    /// Gives the shader what it takes straight from the heaps.
    void fillHeaps(const dxil::Shader& shader);

    /// What every acceleration structure holds.
    Scene scene;

private:
    struct Analysis {
        ShaderUsage usage;
        std::vector<dxil::ConstantBuffer> constantBuffers;
    };
    const Analysis& analyze(const dxil::Shader& shader);

    Scenario& scenario_;
    uint32_t elements_;
    uint32_t seed_ = 0;
    std::map<const dxil::Shader*, Analysis> analyses_;
};

/// A floor, a wall and two cubes of triangles, or boxes in place of the cubes, or both.
Scene makeScene(bool hasTriangles, bool hasBoxes);

/// Chooses the records, their arguments and the scene, and binds the global resources.
Expected<Trace> generateTrace(Generator& generator, std::span<const dxil::ShaderPtr> libraries);

}  // namespace dxlens::scenario
