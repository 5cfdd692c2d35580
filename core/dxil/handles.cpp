#include "core/dxil/handles.h"

#include "core/dxil/calls.h"
#include "core/ir/pointers.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>

namespace dxlens::dxil {
namespace {

enum PropertyBit : uint32_t {
    kUavBit = 1 << 12,
    kOrderedBit = 1 << 13,
    kCoherentBit = 1 << 14,
    kCounterOrComparisonBit = 1 << 15,
    kReorderCoherentBit = 1 << 16,
};

/// A member of a constant struct of integers, which may be a zeroinitializer.
uint32_t memberOf(const ir::Module& module, ir::ValueId constant, size_t index) {
    const auto& members = module[constant].operands;
    return index < members.size() ? static_cast<uint32_t>(module.integerOf(members[index]).value_or(0)) : 0;
}

template <class Predicate>
void findDeclared(const Shader& shader, HandleSource& source, const Predicate& isWanted) {
    const auto found = std::ranges::find_if(shader.resources, isWanted);
    if (found == shader.resources.end())
        return;
    source.kind = HandleSource::Kind::Declared;
    source.resource = static_cast<size_t>(found - shader.resources.begin());
}

/// Where a createHandle, createHandleFromBinding or createHandleFromHeap gets its resource; else Unknown.
HandleSource boundSource(const Shader& shader, ir::ValueId id) {
    const ir::Module& module = shader.module;
    const OpCall call(module, id);
    HandleSource source{
        .creation = id, .index = call[OpRole::Index], .isNonUniform = call.constant(OpRole::NonUniform) == 1};
    if (call.has(OpRole::RangeId)) {
        findDeclared(shader, source, [&](const Resource& resource) {
            return static_cast<uint64_t>(resource.resourceClass()) == module[call[OpRole::Class]].bits &&
                   resource.id == module[call[OpRole::RangeId]].bits;
        });
    } else if (const ir::ValueId binding = call[OpRole::Binding]) {
        findDeclared(shader, source, [&](const Resource& resource) {
            return resource.lowerBound == memberOf(module, binding, 0) &&
                   resource.space == memberOf(module, binding, 2) &&
                   static_cast<uint32_t>(resource.resourceClass()) == memberOf(module, binding, 3);
        });
    } else if (call.has(OpRole::IsSamplerHeap)) {
        source.kind = call.constant(OpRole::IsSamplerHeap) == 1 ? HandleSource::Kind::SamplerHeap
                                                                : HandleSource::Kind::ResourceHeap;
    }
    return source;
}

HandleSource loadedSource(const Shader& shader, ir::ValueId creation, ir::ValueId load) {
    const ir::Module& module = shader.module;
    HandleSource source{.creation = creation ? creation : load, .pointer = module[load].operands.front()};
    llvm::SmallVector<ir::ValueId, 4> steps = ir::derivationOf(module, source.pointer);
    const ir::ValueId base = steps.pop_back_val();
    for (const ir::ValueId step : steps)
        source.isNonUniform |= static_cast<bool>(module.attachment(step, "dx.nonuniform"));
    findDeclared(shader, source, [&](const Resource& resource) { return resource.global == base; });
    return source;
}

}  // namespace

HandleInfo resolveHandle(const Shader& shader, ir::ValueId handle) {
    struct Step {
        ir::ValueId value;
        ir::ValueId creation;  ///< the createHandleForLib that we came through
    };
    const ir::Module& module = shader.module;
    HandleInfo info;
    llvm::SmallVector<Step, 4> steps{{handle}};
    llvm::SmallDenseSet<ir::ValueId, 8> seen;
    for (size_t next = 0; next < steps.size(); ++next) {
        const auto [id, creation] = steps[next];
        const ir::Value& value = module[id];
        if (!seen.insert(id).second || (value.isUndef() && next > 0))
            continue;
        const OpCall call(module, id);
        if (const ir::ValueId properties = call[OpRole::Properties]) {
            if (!info.shape)
                info.shape = decodeProperties({memberOf(module, properties, 0), memberOf(module, properties, 1)});
            steps.push_back({call[OpRole::Source], creation});
        } else if (call.has(OpRole::Source)) {
            steps.push_back({call[OpRole::Source], id});
        } else if (value.is(ir::Op::Phi) || value.is(ir::Op::Select)) {
            for (const ir::ValueId operand : llvm::ArrayRef(value.operands).drop_front(value.is(ir::Op::Phi) ? 0 : 1))
                steps.push_back({operand, creation});
        } else {
            info.sources.push_back(value.is(ir::Op::Load) ? loadedSource(shader, creation, id)
                                                          : boundSource(shader, id));
        }
    }
    if (info.sources.empty())
        info.sources.push_back({.creation = handle});
    if (!info.shape && info.sources.front().kind == HandleSource::Kind::Declared)
        info.shape = shader.resources[info.sources.front().resource].shape;
    return info;
}

std::vector<size_t> resourcesUsedBy(const Shader& shader, llvm::ArrayRef<ir::FunctionId> functions) {
    const ir::Module& module = shader.module;
    std::vector<size_t> used;
    llvm::SmallDenseSet<ir::ValueId, 16> globals;
    for (const ir::FunctionId function : functions) {
        for (const ir::ValueId id : module.instructions(function)) {
            if (const HandleSource source = boundSource(shader, id); source.kind == HandleSource::Kind::Declared)
                used.push_back(source.resource);
            for (ir::ValueId operand : module[id].operands) {
                while (module[operand].kind == ir::ValueKind::ConstantExpr)
                    operand = module[operand].operands.front();
                if (module[operand].kind == ir::ValueKind::Global)
                    globals.insert(operand);
            }
        }
    }
    for (size_t position = 0; position < shader.resources.size() && !globals.empty(); ++position)
        if (globals.contains(shader.resources[position].global))
            used.push_back(position);
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    return used;
}

ResourceShape decodeProperties(std::array<uint32_t, 2> words) {
    const auto [basic, details] = words;
    const auto kind = static_cast<ResourceKind>(basic & 0xFF);
    ResourceShape shape{.kind = kind <= ResourceKind::FeedbackTexture2DArray ? kind : ResourceKind::Invalid};
    if (kind == ResourceKind::Sampler) {
        shape.resourceClass = ResourceClass::Sampler;
        shape.samplerKind = (basic & kCounterOrComparisonBit) != 0 ? SamplerKind::Comparison : SamplerKind::Default;
        return shape;
    }
    shape.resourceClass = kind == ResourceKind::CBuffer ? ResourceClass::Cbv
                          : (basic & kUavBit) != 0      ? ResourceClass::Uav
                                                        : ResourceClass::Srv;
    shape.isRasterizerOrdered = (basic & kOrderedBit) != 0;
    shape.isGloballyCoherent = (basic & kCoherentBit) != 0;
    shape.hasCounter = (basic & kCounterOrComparisonBit) != 0;
    shape.isReorderCoherent = (basic & kReorderCoherentBit) != 0;
    if (kind == ResourceKind::CBuffer || kind == ResourceKind::TBuffer) {
        shape.sizeBytes = details;
    } else if (kind == ResourceKind::StructuredBuffer) {
        shape.strideBytes = details;
    } else if (kind >= ResourceKind::FeedbackTexture2D) {
        shape.feedbackKind = details;
    } else if (kind <= ResourceKind::TypedBuffer) {
        const auto type = static_cast<ComponentType>(details & 0xFF);
        shape.elementType = type <= ComponentType::PackedU8x32 ? type : ComponentType::Invalid;
        shape.componentCount = std::min(details >> 8 & 0xFF, 4U);
        shape.sampleCount = details >> 16 & 0xFF;
    }
    return shape;
}

std::array<uint32_t, 2> encodeProperties(const ResourceShape& shape) {
    const auto bit = [](bool isSet, uint32_t mask) { return isSet ? mask : 0; };
    const uint32_t basic =
        static_cast<uint32_t>(shape.kind) | bit(shape.resourceClass == ResourceClass::Uav, kUavBit) |
        bit(shape.isRasterizerOrdered, kOrderedBit) | bit(shape.isGloballyCoherent, kCoherentBit) |
        bit(shape.hasCounter || shape.samplerKind == SamplerKind::Comparison, kCounterOrComparisonBit) |
        bit(shape.isReorderCoherent, kReorderCoherentBit);
    if (shape.kind <= ResourceKind::TypedBuffer)
        return {basic, static_cast<uint32_t>(shape.elementType) | shape.componentCount << 8 | shape.sampleCount << 16};
    // At most one of these applies to a kind, and the others are 0.
    return {basic, shape.strideBytes | shape.sizeBytes | shape.feedbackKind};
}

}  // namespace dxlens::dxil
