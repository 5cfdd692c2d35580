#include "core/dxil/derived/function_flags.h"

#include "core/dxil/calls.h"
#include "core/dxil/handles.h"
#include "core/dxil/stages.h"

#include <algorithm>
#include <llvm/ADT/DenseSet.h>

// The validator recomputes the flags and refuses any difference, so this follows DXC even where DXC is careless.
namespace dxlens::dxil {
namespace {

using enum ShaderFlag;

bool isTyped(ResourceKind kind) {
    return kind >= ResourceKind::Texture1D && kind <= ResourceKind::TypedBuffer;
}

bool isMultisampledUav(const ResourceShape& shape) {
    return shape.resourceClass == ResourceClass::Uav &&
           (shape.kind == ResourceKind::Texture2DMS || shape.kind == ResourceKind::Texture2DMSArray);
}

/// The scalar types among an instruction's result and operands. Vectors do not count.
struct TypesInUse {
    bool hasDouble = false;
    bool hasInt64 = false;
    bool has16Bits = false;
    bool hasGroupShared = false;

    void add(const ir::Type& type) {
        hasDouble = hasDouble || (type.isFloat() && type.bits == 64);
        hasInt64 = hasInt64 || type.isInteger(64);
        has16Bits = has16Bits || (type.isScalar() && type.bits == 16);
        hasGroupShared = hasGroupShared || (type.isPointer() && type.addressSpace == kGroupSharedAddressSpace);
    }
};

class FlagCollector {
public:
    explicit FlagCollector(const Shader& shader) : shader_(shader), module_(shader.module) {}

    FunctionFlags collect(ir::FunctionId function, const EntryPoint* entry) {
        for (const ir::ValueId id : module_.instructions(function))
            addInstruction(id);
        if (entry != nullptr)
            addEntry(*entry);
        applyValidatorVersion();
        return std::move(result_);
    }

private:
    bool has(ShaderFlag flag) const { return (result_.flags & maskOf(flag)) != 0; }
    void set(ShaderFlag flag, bool condition = true) { result_.flags |= condition ? maskOf(flag) : 0; }
    void clear(ShaderFlag flag, bool condition = true) { result_.flags &= ~(condition ? maskOf(flag) : 0); }

    void addInstruction(ir::ValueId id) {
        const ir::Value& instruction = module_[id];
        const ir::Op op = instruction.op;
        const OpCall call(module_, id);
        if ((op == ir::Op::Call && !call) || op == ir::Op::ExtractElement || op == ir::Op::InsertElement)
            return;
        TypesInUse types;
        types.add(module_[instruction.type]);
        for (const ir::ValueId operand : instruction.operands)
            types.add(module_.typeOf(operand));

        const bool isExtended =
            op == ir::Op::FDiv || (op >= ir::Op::FPToUI && op <= ir::Op::SIToFP) || call.has(kExtendsDoubles);
        set(Doubles, types.hasDouble);
        set(DoubleExtensions, types.hasDouble && isExtended);
        set(Int64Ops, types.hasInt64);
        set(AtomicInt64OnGroupShared, types.hasInt64 && (op == ir::Op::AtomicRmw || op == ir::Op::CmpXchg));
        set(LowPrecision, types.has16Bits);
        set(RequiresGroup, types.hasGroupShared);
        if (types.hasInt64 && call.is(OpFamily::Atomic))
            addAtomic64(call[OpRole::Resource]);
        if (call)
            addCall(call);
    }

    void addCall(const OpCall& call) {
        if (call.is(OpFamily::Sample) && call.has(OpRole::Clamp)) {
            addClamp(call[OpRole::Clamp]);
            clear(SampleCmpGradientOrBias);  // the last of these calls decides
        }
        result_.flags |= call.info().features;
        set(WaveOps, call.has(kWaveOp));
        set(UsesDerivatives, call.has(kUsesGradients) && !call.is(OpFamily::Feedback));
        set(RequiresGroup, call.is(OpFamily::Barrier) && barrierNeeds(module_, call.id()).group);
        if (call.is(OpFamily::Handle))
            addHandle(call);
        if (call.has(OpRole::TexelOffsets))
            addOffsets(call.range(OpRole::TexelOffsets, 3));
        if (call.has(kConvertsFormat) && call.has(kReadsResource))
            addLoad(shapeOf(call[OpRole::Resource]));
    }

    void addHandle(const OpCall& call) {
        if (call.has(OpRole::IsSamplerHeap))
            set(call.constant(OpRole::IsSamplerHeap) == 0 ? ResourceHeapIndexing : SamplerHeapIndexing);
        const ResourceShape shape = shapeOf(call.id());
        set(ResourcesMayNotAlias, shape.resourceClass == ResourceClass::Uav);
        usesMultisampledUav_ = usesMultisampledUav_ || isMultisampledUav(shape);
    }

    void addOffsets(llvm::ArrayRef<ir::ValueId> offsets) {
        for (const ir::ValueId offset : offsets)
            set(AdvancedTextureOps, !module_[offset].isConstant());
    }

    void addClamp(ir::ValueId clamp) {
        set(TiledResources,
            shader_.validatorAtLeast({1, 8}) && !module_[clamp].isUndef() && module_.floatOf(clamp) != 0.0);
    }

    void addLoad(const ResourceShape& shape) {
        const bool isWide = isTyped(shape.kind) && shape.componentCount > 1;
        set(TypedUavLoadFormats,
            shape.resourceClass == ResourceClass::Uav && (isWide || !shader_.validatorAtLeast({1, 1})));
    }

    void addAtomic64(ir::ValueId handle) {
        set(AtomicInt64OnTypedResource, isTyped(shapeOf(handle).kind));
        const OpCall source(module_, firstSource(handle));
        const Resource* uav = source.has(OpRole::Properties) ? declaredUav(source[OpRole::Source]) : nullptr;
        if (uav != nullptr)
            result_.atomic64Resources.push_back(uav - shader_.resources.data());
        else
            set(AtomicInt64OnHeapResource);
    }

    /// Follows only the first choice of each phi and select.
    ir::ValueId firstSource(ir::ValueId handle) const {
        llvm::SmallDenseSet<ir::ValueId, 4> seen;
        while (seen.insert(handle).second) {
            const ir::Value& value = module_[handle];
            if (value.is(ir::Op::Select) || (value.is(ir::Op::Phi) && !value.operands.empty()))
                handle = value.operands[value.is(ir::Op::Select) ? 1 : 0];
        }
        return handle;
    }

    /// Null for an element of a library's resource array too.
    const Resource* declaredUav(ir::ValueId creation) const {
        const HandleInfo info = resolveHandle(shader_, creation);
        if (info.sources.size() != 1 || info.sources[0].kind != HandleSource::Kind::Declared)
            return nullptr;
        const HandleSource& source = info.sources[0];
        const Resource& resource = shader_.resources[source.resource];
        const bool isWhole = !source.pointer || source.pointer == resource.global;
        return isWhole && resource.resourceClass() == ResourceClass::Uav ? &resource : nullptr;
    }

    /// An invalid SRV for all but annotated handles and declared UAVs, which is all that the flags depend on.
    ResourceShape shapeOf(ir::ValueId handle) const {
        const OpCall source(module_, firstSource(handle));
        if (source.has(OpRole::Properties))
            return resolveHandle(shader_, source.id()).shape.value_or(ResourceShape{});
        const Resource* uav =
            source.is(OpFamily::Handle) && !source.has(kMakesBareHandle) ? declaredUav(source.id()) : nullptr;
        return uav != nullptr ? uav->shape : ResourceShape{};
    }

    void addEntry(const EntryPoint& entry) {
        addSignature(entry.inputs(), entry.stage == Stage::Geometry ||
                                         (isTessellation(entry.stage) && shader_.validatorAtLeast({1, 4})));
        addSignature(entry.outputs(), entry.stage == Stage::Vertex || isTessellation(entry.stage));
        set(DerivativesInMeshAndAmplification, has(UsesDerivatives) && isMeshPath(entry.stage));
    }

    void addSignature(const Signature& signature, bool countsArrayIndices) {
        for (const SignatureElement& element : signature) {
            const bool isArrayIndex = element.kind == SemanticKind::ViewportArrayIndex ||
                                      element.kind == SemanticKind::RenderTargetArrayIndex;
            set(ViewportAndRenderTargetIndex, isArrayIndex && countsArrayIndices);
            set(ShadingRate, element.kind == SemanticKind::ShadingRate);
            set(Barycentrics, element.kind == SemanticKind::Barycentrics);
            set(StencilRef, element.kind == SemanticKind::StencilRef);
        }
    }

    void applyValidatorVersion() {
        clear(Barycentrics, !shader_.validatorAtLeast({1, 6}));
        clear(SamplerFeedback, !shader_.validatorAtLeast({1, 9}));
        if (shader_.validatorAtLeast({1, 8})) {
            set(WriteableMsaaTextures, usesMultisampledUav_);
            return;
        }
        // Older validators look at what the module declares, not at what the function uses.
        for (const Resource& resource : shader_.resources) {
            set(ResourcesMayNotAlias, resource.resourceClass() == ResourceClass::Uav);
            set(WriteableMsaaTextures, isMultisampledUav(resource.shape));
        }
        clear(DerivativesInMeshAndAmplification, shader_.isLibrary());
        clear(UsesDerivatives);
        clear(RequiresGroup);
    }

    const Shader& shader_;
    const ir::Module& module_;
    FunctionFlags result_;
    bool usesMultisampledUav_ = false;
};

}  // namespace

FunctionFlags flagsOfFunction(const Shader& shader, ir::FunctionId function, const EntryPoint* entry) {
    return FlagCollector(shader).collect(function, entry);
}

BarrierNeeds barrierNeeds(const ir::Module& module, ir::ValueId call) {
    enum Memory : uint8_t { kUav = 1, kGroupShared = 2, kNodeRecords = 12, kAllMemory = 15 };
    enum Semantics : uint8_t { kGroupSync = 1, kGroupScope = 2, kDeviceScope = 4, kReorderScope = 8 };
    constexpr uint64_t kDeviceFenceOnly = 2;

    const OpCall barrier(module, call);
    if (!barrier.is(OpFamily::Barrier))
        return {};
    if (barrier.has(OpRole::BarrierMode))
        return {.group = barrier.constant(OpRole::BarrierMode) != kDeviceFenceOnly};

    const uint64_t semantics = barrier.constant(OpRole::Semantics).value_or(0);
    const uint64_t named = barrier.constant(OpRole::MemoryTypes).value_or(0);
    // "All memory" means whatever the stage has, so it asks for nothing by itself.
    const uint64_t memory = named == kAllMemory ? kUav : named;
    const bool isOldFence = (memory & kUav) != 0 && (semantics & (kGroupScope | kDeviceScope)) != 0;
    const bool isOldBarrier = isOldFence || (named & kGroupShared) != 0 || (semantics & kGroupSync) != 0;
    return {.group = (memory & kGroupShared) != 0 || (semantics & (kGroupSync | kGroupScope)) != 0,
            .node = barrier.has(OpRole::NodeRecord) || (memory & kNodeRecords) != 0,
            .reordering = !barrier.has(OpRole::NodeRecord) && (semantics & kReorderScope) != 0,
            .shaderModel68 = !isOldBarrier || (memory & kNodeRecords) != 0 || semantics >= kReorderScope};
}

}  // namespace dxlens::dxil
