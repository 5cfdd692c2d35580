#include "core/scenario/generate/generator.h"

#include <algorithm>

namespace dxlens::scenario {
namespace {

constexpr uint32_t kMaxHeapIndex = 1 << 16;

}  // namespace

const Generator::Analysis& Generator::analyze(const dxil::Shader& shader) {
    const auto [known, isNew] = analyses_.try_emplace(&shader);
    if (isNew)
        known->second = {usageOf(shader), dxil::constantBuffers(shader)};
    return known->second;
}

ResourceNeed Generator::needOf(const dxil::Shader& shader, size_t resource) {
    const Analysis& analysis = analyze(shader);
    ResourceNeed need{&shader, shader.resources[resource], analysis.usage.resources[resource]};
    const auto buffer = std::ranges::find(analysis.constantBuffers, resource, &dxil::ConstantBuffer::resource);
    if (buffer != analysis.constantBuffers.end())
        need.variables = buffer->variables;
    return need;
}

Resource Generator::contents(const ResourceNeed& need) {
    if (need.resource.shape.kind == dxil::ResourceKind::AccelerationStructure)
        return scene;
    return contentsFor(need, ++seed_, elements_);
}

View Generator::add(const ResourceNeed& need) {
    const Resource made = contents(need);
    const std::string stem = need.resource.displayName();
    std::string name = stem;
    for (uint32_t copy = 2; !scenario_.resources.try_emplace(name, made).second; ++copy) {
        if (!std::holds_alternative<Buffer>(made) && scenario_.resources[name] == made)
            break;
        name = text("{} {}", stem, copy);
    }
    return {name};
}

void Generator::bind(const ResourceNeed& need) {
    const dxil::Resource& resource = need.resource;
    const rootsig::RegisterRange range = rootsig::registersOf(resource);
    for (uint64_t index = range.first; index < std::min(range.end(), uint64_t{range.first} + kGeneratedIndices);
         ++index) {
        const Register place{resource.resourceClass(), resource.space, static_cast<uint32_t>(index)};
        if (!scenario_.bindings.contains(place))
            scenario_.bindings[place] = add(need);
    }
}

void Generator::fillHeaps(const dxil::Shader& shader) {
    // Constant indices take their entries first; a computed one gets those that are left.
    for (const bool isConstant : {true, false}) {
        for (const auto& [use, usage] : analyze(shader).usage.heap) {
            if (use.index.has_value() != isConstant || use.index > kMaxHeapIndex)
                continue;
            std::vector<View>& heap =
                use.shape.resourceClass == dxil::ResourceClass::Sampler ? scenario_.samplerHeap : scenario_.heap;
            const uint32_t end = use.index ? *use.index + 1 : kGeneratedIndices;
            heap.resize(std::max<size_t>(heap.size(), end));
            const ResourceNeed need{
                &shader, {.shape = use.shape, .name = text("heap {}", dxil::nameOf(use.shape.kind))}, usage};
            for (uint32_t index = use.index.value_or(0); index < end; ++index) {
                if (heap[index].resource.empty())
                    heap[index] = add(need);
            }
        }
    }
}

}  // namespace dxlens::scenario
