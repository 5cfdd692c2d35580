#include "core/viewid/hidden_state.h"

#include "core/dxil/handles.h"

#include <llvm/ADT/STLExtras.h>

namespace dxlens::viewid {
namespace {

using dxil::DxOp;

bool isAtomic(DxOp op) {
    return llvm::is_contained({DxOp::AtomicBinOp, DxOp::AtomicCompareExchange, DxOp::BufferUpdateCounter}, op);
}

bool writesResource(DxOp op) {
    return isAtomic(op) || llvm::is_contained({DxOp::TextureStore, DxOp::TextureStoreSample, DxOp::BufferStore,
                                               DxOp::RawBufferStore, DxOp::RawBufferVectorStore},
                                              op);
}

bool readsResource(DxOp op) {
    return isAtomic(op) ||
           llvm::is_contained({DxOp::TextureLoad, DxOp::BufferLoad, DxOp::RawBufferLoad, DxOp::RawBufferVectorLoad},
                              op);
}

bool allocatesRayQuery(DxOp op) {
    return op == DxOp::AllocateRayQuery || op == DxOp::AllocateRayQuery2;
}

bool changesRayQuery(DxOp op) {
    return op >= DxOp::RayQuery_TraceRayInline && op <= DxOp::RayQuery_CommitProceduralPrimitiveHit;
}

/// A discarded lane goes on as a helper: it still serves derivatives and quad ops, but it leaves the wave and its
/// writes are dropped.
bool feelsDiscard(DxOp op) {
    if (op == DxOp::WaveGetLaneIndex || op == DxOp::WaveGetLaneCount)
        return false;
    return op == DxOp::IsHelperLane || writesResource(op) || dxil::infoOf(op).family == dxil::OpFamily::Wave;
}

}  // namespace

std::optional<HiddenState::Key> HiddenState::objectOf(const dxil::Shader& shader, ir::ValueId call, DxOp op) {
    const auto& operands = shader.module[call].operands;
    if (dxil::infoOf(op).family == dxil::OpFamily::RayQuery && !allocatesRayQuery(op)) {
        const bool isKnown = allocatesRayQuery(dxil::opcodeOf(shader.module, operands[1]));
        return Key{Gap::RayQuery, isKnown ? operands[1].index : kUnknownObject};
    }
    if (!readsResource(op) && !writesResource(op))
        return std::nullopt;

    const dxil::HandleInfo handle = dxil::resolveHandle(shader, operands[1]);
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

void HiddenState::addWriter(const dxil::Shader& shader, ir::ValueId call, DxOp op) {
    if (op == DxOp::Discard)
        add({Gap::Discard, kEveryObject}, call);
    if (!writesResource(op) && !changesRayQuery(op))
        return;
    if (const std::optional<Key> key = objectOf(shader, call, op)) {
        add(*key, call);
        add({key->first, kEveryObject}, call);
    }
}

llvm::SmallVector<uint32_t, 2> HiddenState::readBy(const dxil::Shader& shader, ir::ValueId call, DxOp op) const {
    llvm::SmallVector<uint32_t, 2> variables;
    if (variables_.empty())
        return variables;
    const auto read = [&](Key key) {
        if (const auto entry = indices_.find(key); entry != indices_.end())
            variables.push_back(entry->second);
    };
    if (feelsDiscard(op))
        read({Gap::Discard, kEveryObject});
    if (const std::optional<Key> key = objectOf(shader, call, op)) {
        read({key->first, key->second == kUnknownObject ? kEveryObject : kUnknownObject});
        if (key->second != kUnknownObject)
            read(*key);
    }
    return variables;
}

}  // namespace dxlens::viewid
