#include "core/dxil/derived/requirements.h"

#include "core/dxil/derived/function_flags.h"
#include "core/dxil/opcodes.h"
#include "core/dxil/stages.h"

#include <algorithm>
#include <llvm/ADT/SetVector.h>

namespace dxlens::dxil {
namespace {

using enum ShaderFlag;

template <class... Enums>
constexpr uint64_t bitsOf(Enums... members) {
    return ((uint64_t{1} << static_cast<unsigned>(members)) | ...);
}

/// Set by the compiler's options and by attributes, not by the code.
constexpr uint64_t kOptionFlags = bitsOf(DisableOptimizations, DisableMathRefactoring, ForceEarlyDepthStencil,
                                         AllResourcesBound, NativeLowPrecision, Level9ComparisonFiltering);

/// The stages from Pixel to `last`.
constexpr uint16_t stagesUpTo(Stage last) {
    return bitsOf(last) * 2 - 1;
}

FunctionRequirements requirementsOfCall(const Shader& shader, ir::ValueId call, const OpInfo& info) {
    FunctionRequirements needs{.shaderModelMinor = info.has(kIsLowerable) ? 0U : info.shaderModelMinor,
                               .stages = info.stages};
    if (info.has(kUsesGradients) && !shader.validatorAtLeast({1, 8}))
        needs.stages &= ~bitsOf(Stage::Compute, Stage::Mesh, Stage::Amplification);
    if (!shader.validatorAtLeast({1, 5})) {
        needs.stages = info.has(kWaveOp) ? stagesUpTo(Stage::Callable) : needs.stages;
        return needs;
    }
    const bool isAtomic64 = info.family == OpFamily::Atomic && shader.module.typeOf(call).isInteger(64);
    const bool isNewHandle = info.family == OpFamily::Handle && info.shaderModelMinor == 6;
    if (isAtomic64 || (isNewHandle && shader.validatorVersion == Version{1, 6}))
        needs.shaderModelMinor = 6;

    const BarrierNeeds barrier = barrierNeeds(shader.module, call);
    if (barrier.shaderModel68)
        needs.shaderModelMinor = barrier.reordering ? 9 : 8;
    if (barrier.reordering)
        needs.stages &= bitsOf(Stage::Library, Stage::RayGeneration);
    else if (barrier.node)
        needs.stages &= bitsOf(Stage::Library, Stage::Node);
    else if (barrier.group)
        needs.stages &= bitsOf(Stage::Library, Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node);
    return needs;
}

/// Gives whether that added anything.
bool merge(FunctionRequirements& into, const FunctionRequirements& from) {
    const FunctionRequirements old = into;
    into.flags |= from.flags;
    into.shaderModelMinor = std::max(into.shaderModelMinor, from.shaderModelMinor);
    into.stages &= from.stages;
    return into.flags != old.flags || into.shaderModelMinor != old.shaderModelMinor || into.stages != old.stages;
}

void passToCallers(const ir::Module& module, Requirements& requirements) {
    llvm::SetVector<ir::FunctionId> pending;
    for (const auto& [function, needs] : requirements.functions)
        pending.insert(function);
    while (!pending.empty()) {
        const ir::FunctionId callee = pending.pop_back_val();
        for (const ir::ValueId user : module.users(module[callee].value)) {
            if (!module[user].is(ir::Op::Call))
                continue;
            const ir::FunctionId caller = module.functionOf(user);
            if (merge(requirements.functions[caller], requirements.functions[callee]))
                pending.insert(caller);
        }
    }
}

uint32_t shaderModelForFlags(uint64_t flags, bool knowsNewFlags) {
    constexpr std::pair<uint32_t, uint64_t> kNewFlags[] = {
        {8, bitsOf(SampleCmpGradientOrBias, ExtendedCommandInfo)},
        {7, bitsOf(AdvancedTextureOps, WriteableMsaaTextures)},
        {6, bitsOf(AtomicInt64OnTypedResource, AtomicInt64OnGroupShared, AtomicInt64OnHeapResource,
                   ResourceHeapIndexing, SamplerHeapIndexing)},
        {5, bitsOf(RaytracingTier11, SamplerFeedback)},
        {4, bitsOf(ShadingRate)},
    };
    for (const auto& [minor, mask] : kNewFlags)
        if (knowsNewFlags && (flags & mask) != 0)
            return minor;
    if ((~flags & bitsOf(LowPrecision, NativeLowPrecision)) == 0)
        return 2;
    return (flags & bitsOf(ViewId, Barycentrics)) != 0 ? 1 : 0;
}

uint32_t shaderModelForEntry(const EntryPoint& entry, bool usesDerivatives) {
    if (entry.stage == Stage::Node || entry.waveSize.max != 0)
        return 8;
    if (entry.waveSize.min != 0 || (usesDerivatives && hasThreadGroup(entry.stage)))
        return 6;
    return isMeshPath(entry.stage) ? 5 : isRayTracing(entry.stage) ? 3 : 0;
}

void conclude(const Shader& shader, FunctionRequirements& needs) {
    const bool isRecent = shader.validatorAtLeast({1, 8});
    const Stage lastKnown = isRecent                          ? Stage::Node
                            : shader.validatorAtLeast({1, 5}) ? Stage::Amplification
                                                              : Stage::Callable;
    needs.stages &= needs.entry != nullptr ? bitsOf(needs.entry->stage) : stagesUpTo(lastKnown);
    needs.shaderModelMinor = std::max(needs.shaderModelMinor, shaderModelForFlags(needs.flags, isRecent));
    if (needs.entry == nullptr || !isRecent)
        return;
    const bool usesDerivatives = (needs.flags & maskOf(UsesDerivatives)) != 0;
    needs.shaderModelMinor = std::max(needs.shaderModelMinor, shaderModelForEntry(*needs.entry, usesDerivatives));
    if (usesDerivatives && isMeshPath(needs.entry->stage))
        needs.flags |= maskOf(DerivativesInMeshAndAmplification);
}

/// Validators 1.5 to 1.7 charge every function with what the subobjects need.
uint64_t flagsOfSubobjects(const Shader& shader, std::span<const container::Subobject> subobjects) {
    constexpr uint32_t kAllowAdditions = 4;
    if (!shader.validatorAtLeast({1, 5}) || shader.validatorAtLeast({1, 8}))
        return 0;
    for (const container::Subobject& subobject : subobjects)
        if (subobject.kind == container::SubobjectKind::PipelineConfig1 ||
            (subobject.kind == container::SubobjectKind::StateObjectConfig && (subobject.flags & kAllowAdditions) != 0))
            return maskOf(RaytracingTier11);
    return 0;
}

uint64_t flagsOfResources(const Shader& shader) {
    constexpr uint64_t kFewUavs = 8;
    uint64_t flags = 0;
    uint64_t uavCount = 0;
    for (const Resource& resource : shader.resources) {
        if (resource.shape.kind == ResourceKind::RawBuffer || resource.shape.kind == ResourceKind::StructuredBuffer)
            flags |= maskOf(RawAndStructuredBuffers);
        if (resource.shape.isRasterizerOrdered)
            flags |= maskOf(RasterizerOrderedViews);
        if (resource.resourceClass() == ResourceClass::Uav)
            uavCount += shader.validatorAtLeast({1, 6}) ? resource.count : 1;
    }
    const bool hasNoUavsByDefault = shader.validatorAtLeast({1, 8})
                                        ? isVertexPath(shader.stage)
                                        : shader.stage != Stage::Pixel && shader.stage != Stage::Compute;
    if (uavCount > 0 && hasNoUavsByDefault)
        flags |= maskOf(UavsAtEveryStage);
    return flags | (uavCount > kFewUavs ? maskOf(SixtyFourUavs) : 0);
}

/// The promise that resources do not alias cannot be derived, only kept. The validator takes a shader without any
/// flags to have made it.
uint64_t withAliasingPromise(const Shader& shader, uint64_t flags) {
    const uint64_t others = flags & ~maskOf(ResourcesMayNotAlias);
    const bool isPromised = shader.has(ResourcesMayNotAlias) || others == 0;
    return isPromised && shader.dxilVersion >= Version{1, 7} ? flags : others;
}

}  // namespace

Requirements requirementsOf(const Shader& shader, std::span<const container::Subobject> subobjects) {
    const ir::Module& module = shader.module;
    const uint64_t optionFlags = shader.flags & kOptionFlags;
    const uint64_t sharedFlags = optionFlags | flagsOfSubobjects(shader, subobjects);
    Requirements result;
    for (const EntryPoint& entry : shader.entries)
        if (entry.function)
            result.functions[entry.function].entry = &entry;
    for (const ir::FunctionId function : module.functions()) {
        if (!module[function].isDefined())
            continue;
        FunctionRequirements& needs = result.functions[function];
        const FunctionFlags own = flagsOfFunction(shader, function, needs.entry);
        needs.flags = own.flags | sharedFlags;
        llvm::append_range(result.atomic64Resources, own.atomic64Resources);
        for (const ir::ValueId id : module.instructions(function))
            if (const DxOp op = opcodeOf(module, id); op != DxOp::None)
                merge(needs, requirementsOfCall(shader, id, infoOf(op)));
    }
    if (shader.validatorAtLeast({1, 8}))
        passToCallers(module, result);

    uint64_t flags = optionFlags | flagsOfResources(shader);
    for (auto& [function, needs] : result.functions) {
        conclude(shader, needs);
        flags |= needs.flags;
    }
    result.flags = withAliasingPromise(shader, flags & ~bitsOf(UsesDerivatives, RequiresGroup));
    return result;
}

uint64_t featuresOf(uint64_t flags) {
    constexpr unsigned kMinimumPrecisionBit = 4;
    constexpr unsigned kNativeLowPrecisionBit = 18;
    // clang-format off
    constexpr std::pair<ShaderFlag, unsigned> kFeatureBits[] = {
        {Doubles, 0}, {RawAndStructuredInShaderModel4, 1}, {UavsAtEveryStage, 2}, {SixtyFourUavs, 3},
        {DoubleExtensions, 5}, {Msad, 6}, {Level9ComparisonFiltering, 7}, {TiledResources, 8}, {StencilRef, 9},
        {InnerCoverage, 10}, {TypedUavLoadFormats, 11}, {RasterizerOrderedViews, 12},
        {ViewportAndRenderTargetIndex, 13}, {WaveOps, 14}, {Int64Ops, 15}, {ViewId, 16}, {Barycentrics, 17},
        {ShadingRate, 19}, {RaytracingTier11, 20}, {SamplerFeedback, 21}, {AtomicInt64OnTypedResource, 22},
        {AtomicInt64OnGroupShared, 23}, {DerivativesInMeshAndAmplification, 24}, {ResourceHeapIndexing, 25},
        {SamplerHeapIndexing, 26}, {AtomicInt64OnHeapResource, 28}, {AdvancedTextureOps, 29},
        {WriteableMsaaTextures, 30}, {SampleCmpGradientOrBias, 31}, {ExtendedCommandInfo, 32}, {UsesDerivatives, 40},
        {RequiresGroup, 41},
    };
    // clang-format on
    uint64_t features = 0;
    for (const auto& [flag, bit] : kFeatureBits)
        features |= (flags & maskOf(flag)) != 0 ? uint64_t{1} << bit : 0;
    if ((flags & maskOf(LowPrecision)) != 0)
        features |=
            uint64_t{1} << ((flags & maskOf(NativeLowPrecision)) != 0 ? kNativeLowPrecisionBit : kMinimumPrecisionBit);
    return features;
}

}  // namespace dxlens::dxil
