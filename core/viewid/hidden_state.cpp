#include "core/viewid/hidden_state.h"

#include "core/dxil/handles.h"

namespace dxlens::viewid {
namespace {

/// Nothing that goes through a sampler takes part: a UAV cannot be sampled, and no shader reads a feedback map.
std::optional<dxil::ResourceAccess> directAccess(const dxil::Shader& shader, const dxil::OpCall& call) {
    const std::optional<dxil::ResourceAccess> access = dxil::resourceAccess(shader.module, call.id());
    return access && !access->usesSampler ? access : std::nullopt;
}

bool storesDirectly(const dxil::Shader& shader, const dxil::OpCall& call) {
    return call.has(dxil::kWritesResource) && directAccess(shader, call);
}

}  // namespace

std::optional<HiddenState::Key> HiddenState::objectOf(const dxil::Shader& shader, const dxil::OpCall& call) {
    if (const ir::ValueId query = call[dxil::OpRole::Query]) {
        const bool isKnown = dxil::OpCall(shader.module, query).has(dxil::kAllocatesQuery);
        return Key{Gap::RayQuery, isKnown ? query.index : kUnknownObject};
    }
    const std::optional<dxil::ResourceAccess> access = directAccess(shader, call);
    if (!access)
        return std::nullopt;

    const dxil::HandleInfo handle = dxil::resolveHandle(shader, access->handle);
    if (handle.shape && handle.shape->resourceClass != dxil::ResourceClass::Uav)
        return std::nullopt;
    // Unless the shader promises otherwise, two UAVs may be views of one resource.
    const bool isKnown = shader.has(dxil::ShaderFlag::ResourcesMayNotAlias) && handle.sources.size() == 1 &&
                         handle.sources.front().kind == dxil::HandleSource::Kind::Declared;
    return Key{Gap::UavRoundTrip, isKnown ? static_cast<uint32_t>(handle.sources.front().resource) : kUnknownObject};
}

void HiddenState::add(Key key, ir::ValueId writer) {
    const auto [entry, isNew] = indices_.try_emplace(key, static_cast<uint32_t>(variables_.size()));
    if (isNew)
        variables_.push_back({.gap = key.first});
    variables_[entry->second].writers.push_back(writer);
}

void HiddenState::addWriter(const dxil::Shader& shader, const dxil::OpCall& call) {
    if (call.info().op == dxil::DxOp::Discard)
        add({Gap::Discard, kEveryObject}, call.id());
    if (!storesDirectly(shader, call) && !call.has(dxil::kChangesQuery))
        return;
    if (const std::optional<Key> key = objectOf(shader, call)) {
        add(*key, call.id());
        add({key->first, kEveryObject}, call.id());
    }
}

llvm::SmallVector<uint32_t, 2> HiddenState::readBy(const dxil::Shader& shader, const dxil::OpCall& call) const {
    llvm::SmallVector<uint32_t, 2> variables;
    if (variables_.empty())
        return variables;
    const auto read = [&](Key key) {
        if (const auto entry = indices_.find(key); entry != indices_.end())
            variables.push_back(entry->second);
    };
    // A discarded lane goes on as a helper: it still serves derivatives and quad ops, but it leaves the wave and its
    // writes are dropped.
    if (call.has(dxil::kFeelsDiscard) || storesDirectly(shader, call))
        read({Gap::Discard, kEveryObject});
    if (const std::optional<Key> key = objectOf(shader, call)) {
        read({key->first, key->second == kUnknownObject ? kEveryObject : kUnknownObject});
        if (key->second != kUnknownObject)
            read(*key);
    }
    return variables;
}

}  // namespace dxlens::viewid
