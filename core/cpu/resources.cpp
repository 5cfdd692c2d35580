#include "core/cpu/resources.h"

#include "core/run/samplers.h"
#include "core/scenario/builtin/patterns.h"
#include "core/scenario/checks.h"
#include "core/scenario/limits.h"

namespace dxlens::cpu {
namespace {

void layOutTexels(Storage& storage, const scenario::Texture& texture) {
    storage.texture = &texture;
    storage.values = scenario::texelsOf(texture);
    storage.values.type = scalarOf(texture.format);
    storage.texelBytes = channelsOf(texture.format) * bytesOf(storage.values.type) * texture.samples();
    for (uint32_t mip = 0; mip < texture.mips; ++mip) {
        const scenario::Extent size = texture.sizeOfMip(mip);
        storage.mips.push_back({size, storage.size});
        storage.size += size_t{size[0]} * size[1] * size[2] * storage.texelBytes;
    }
}

bool differsFromFirst(const Storage& storage, const scenario::Scenario& scenario) {
    if (const auto* buffer = scenario.find<scenario::Buffer>(storage.name))
        return storage.values != buffer->data || storage.counter != buffer->counter;
    const ByteBuffer first = texelsOf(*storage.texture).bytes;
    return first.empty() ? !storage.values.isZero() : storage.values.bytes != first;
}

}  // namespace

Resources::Resources(const scenario::Scenario& scenario, bool findsRaces) : scenario_(scenario), descriptors_(1) {
    for (const auto& [name, resource] : scenario.resources) {
        Descriptor& descriptor = named_[name];
        if (const auto* sampler = std::get_if<scenario::Sampler>(&resource)) {
            descriptor.sampler = &samplers_.emplace_back(run::stateOf(*sampler));
            continue;
        }
        descriptor.scene = std::get_if<scenario::Scene>(&resource);
        if (descriptor.scene)
            continue;
        Storage& storage = storages_.emplace_back(Storage{.name = name});
        if (const auto* buffer = std::get_if<scenario::Buffer>(&resource)) {
            storage.values = buffer->data;
            storage.counter = buffer->counter;
            storage.size = buffer->data.bytes.size();
        } else {
            layOutTexels(storage, std::get<scenario::Texture>(resource));
        }
        storage.values.bytes.resize(llvm::alignTo(storage.size, 4));
        storage.ledger = Ledger(storage.counterCell() + 1, findsRaces);
        descriptor = {.storage = &storage, .size = static_cast<uint32_t>(storage.size)};
    }
    heap_ = addAll(scenario.heap);
    samplerHeap_ = addAll(scenario.samplerHeap);
}

uint32_t Resources::append(const Descriptor& descriptor) {
    descriptors_.push_back(descriptor);
    return static_cast<uint32_t>(descriptors_.size() - 1);
}

uint32_t Resources::add(const scenario::View& view) {
    const auto found = named_.find(view.resource);
    Descriptor descriptor = found == named_.end() ? Descriptor() : found->second;
    descriptor.offset = std::min(view.offset, descriptor.size);
    descriptor.size -= descriptor.offset;
    return append(descriptor);
}

uint32_t Resources::add(const rootsig::StaticSampler& sampler) {
    return append({.sampler = &samplers_.emplace_back(sampler)});
}

uint32_t Resources::addConstants(std::string name, Bytes bytes) {
    Storage& storage = constants_.emplace_back(Storage{.name = std::move(name), .size = bytes.size()});
    storage.values = {scenario::ScalarType::U32, {bytes.begin(), bytes.end()}};
    storage.values.bytes.resize(llvm::alignTo(storage.size, 4));
    storage.ledger = Ledger(storage.counterCell() + 1, false);
    return append({.storage = &storage, .size = static_cast<uint32_t>(storage.size)});
}

DescriptorRange Resources::addAll(llvm::ArrayRef<scenario::View> views) {
    const DescriptorRange range{static_cast<uint32_t>(descriptors_.size()), static_cast<uint32_t>(views.size())};
    for (const scenario::View& view : views)
        add(view);
    return range;
}

Expected<DescriptorRange> Resources::locate(const dxil::Resource& resource,
                                            llvm::ArrayRef<const rootsig::RootSignature*> signatures) {
    const auto bindings = scenario::bindingsOf(scenario_, resource);
    for (const rootsig::RootSignature* signature : signatures) {
        const rootsig::StaticSampler* sampler = scenario::staticSamplerFor(signature, resource);
        if (sampler && (bindings.empty() || signature->isLocal()))
            return DescriptorRange{add(*sampler), 1};
    }
    const auto [known, isNew] = located_.try_emplace(&resource);
    if (isNew) {
        DXLENS_ASSIGN(const std::vector<scenario::View> views,
                      scenario::viewsOf(bindings, resource, descriptors_.size()));
        known->second = addAll(views);
    }
    return known->second;
}

std::vector<run::Output> Resources::takeOutputs() {
    std::vector<run::Output> outputs;
    for (Storage& storage : storages_) {
        const scenario::Texture* texture = storage.texture;
        if (texture && texture->isMultisampled())
            continue;
        storage.values.bytes.resize(storage.size);
        const bool hasChanged = differsFromFirst(storage, scenario_);
        outputs.push_back({storage.name, std::move(storage.values), {}, storage.counter, hasChanged, hasChanged});
        if (texture)
            outputs.back().image = {texture->size[0], texture->size[1], texture->size[2], channelsOf(texture->format)};
    }
    return outputs;
}

}  // namespace dxlens::cpu
