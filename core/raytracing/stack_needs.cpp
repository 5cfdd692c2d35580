#include "core/raytracing/stack_needs.h"

#include "core/dxil/calls.h"
#include "core/raytracing/stack_liveness.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace dxlens::raytracing {
namespace {

using dxil::DxOp;
using ir::Op;
using ir::Use;
using ir::Uses;
using ir::ValueId;

// Limits that only damaged or absurd modules reach.
constexpr uint32_t kMaxCallDepth = 64;
constexpr size_t kMaxSitesOfHelper = 64;
constexpr size_t kMaxMembers = 1024;  // of one value, at any depth
constexpr uint64_t kMaxObjectBytes = uint64_t{1} << 32;

/// "HitObject::Invoke".
std::string hlslNameOf(const dxil::OpInfo& info) {
    const auto [object, method] = llvm::StringRef(info.name).split('_');
    return method.empty() ? object.str() : text("{}::{}", object.str(), method.str());
}

bool isExtract(const ir::Value& value) {
    return value.is(Op::ExtractValue) || value.is(Op::ExtractElement);
}

/// Whether a continuation computes the value again instead of loading it from the frame.
bool isRecomputed(const ir::Module& module, ValueId value) {
    const dxil::OpCall source(module, isExtract(module[value]) ? module[value].operands[0] : value);
    const auto makesHandle = [&](ValueId user) { return dxil::opcodeOf(module, user) == DxOp::CreateHandleForLib; };
    const bool isResource = module.typeOf(value).isStruct() && llvm::any_of(module.users(value), makesHandle);
    return isResource || source.has(dxil::kReadsDispatch) || source.has(dxil::kReadsConstants);
}

/// The scalar parts of a type. Pointers, and with them handles, are left out. Each part visited takes 1 of `budget`.
llvm::SmallVector<ir::TypeId, 4> scalarsOf(const ir::Module& module, ir::TypeId type, size_t& budget) {
    llvm::SmallVector<ir::TypeId, 4> scalars;
    llvm::SmallVector<ir::TypeId, 4> pending = {type};
    for (; !pending.empty() && budget > 0; --budget) {
        const ir::TypeId next = pending.pop_back_val();
        if (module[next].isScalar())
            scalars.push_back(next);
        for (uint64_t part = std::min<uint64_t>(module[next].partCount(), kMaxMembers); part-- > 0;)
            pending.push_back(module[next].part(part));
    }
    return scalars;
}

/// Whether an access to the attributes reads the given one of two barycentrics.
bool readsBarycentric(const ir::Module& module, ValueId access, uint32_t component) {
    if (!module[access].is(Op::Load))
        return true;
    if (!module.typeOf(access).isScalar())
        return !usesOf(module, access, component).empty();
    const ir::Value& pointer = module[module[access].operands[0]];
    return !pointer.is(Op::GetElementPtr) || module.integerOf(pointer.operands.back()).value_or(component) == component;
}

std::string systemValueLabel(const ir::Module& module, ValueId call) {
    std::string label(dxil::infoOf(dxil::opcodeOf(module, call)).name);
    for (const ValueId operand : llvm::drop_begin(module[call].operands)) {
        const auto index = module.integerOf(operand);
        label.append("[").append(index ? std::to_string(*index) : "i").append("]");
    }
    return label;
}

/// Several helpers can bring the allocas of one that they all call.
void dropRepeats(std::vector<FrameAlloca>& allocas) {
    llvm::DenseSet<std::pair<size_t, ValueId>> seen;
    std::erase_if(allocas, [&](const FrameAlloca& local) {
        return !seen.insert({local.entry.library, local.entry.value}).second;
    });
}

}  // namespace

class StackNeedsCache::FunctionScan {
public:
    FunctionScan(StackNeedsCache& cache, FunctionRef function)
        : cache_(cache), library_(function.library), function_(function.function),
          module_(cache.state_.libraries[library_]->module), instructions_(module_.instructions(function_)) {}

    StackNeeds run(ValueId attributes) && {
        for (const ValueId instruction : instructions_)
            if (module_[instruction].is(Op::Call))
                noteCall(instruction);
        if (!calls_.empty()) {
            liveness_.emplace(module_, function_, instructions_, calls_);
            findSpills();
            if (attributes)
                noteAttributeReads(attributes);
            for (const auto& [label, uses] : systemValueUses_)
                for (const size_t call : liveness_->callsCrossed({}, uses))
                    across_[call].readAfter.emplace(label, needs_.systemValues.at(label));
        }
        divideAllocas();
        for (size_t call = 0; call < calls_.size(); ++call)
            addSites(call);
        return std::move(needs_);
    }

private:
    void noteCall(ValueId call) {
        const dxil::OpCall op(module_, call);
        const auto bytesOf = [&](dxil::OpRole pointer) { return cache_.pointeeBytes(library_, op[pointer]); };
        if (op.is(dxil::OpFamily::RayTracing) && op.has(dxil::OpRole::Attributes)) {
            needs_.reportedAttributeBytes = std::max(needs_.reportedAttributeBytes, bytesOf(dxil::OpRole::Attributes));
        } else if (op.has(dxil::kReadsRay)) {
            noteSystemValue({spillOf(call, module_[call].type, systemValueLabel(module_, call))}, call);
        } else if (op.has(dxil::kRunsShaders)) {
            if (!op.has(dxil::OpRole::CallableIndex))
                needs_.tracedPayloadBytes = std::max(needs_.tracedPayloadBytes, bytesOf(dxil::OpRole::Payload));
            addCall(call, nullptr);
        } else if (!op) {
            if (const std::optional<FunctionRef> helper = cache_.state_.calleeOf(library_, call))
                noteHelper(call, cache_.of(*helper));
        }
    }

    void noteHelper(ValueId call, const StackNeeds& helper) {
        needs_.tracedPayloadBytes = std::max(needs_.tracedPayloadBytes, helper.tracedPayloadBytes);
        needs_.reportedAttributeBytes = std::max(needs_.reportedAttributeBytes, helper.reportedAttributeBytes);
        for (const auto& [label, value] : helper.systemValues)
            noteSystemValue(value, call);
        helpers_.insert(&helper);
        if (!helper.sites.empty())
            addCall(call, &helper);
    }

    void addCall(ValueId call, const StackNeeds* helper) {
        calls_.push_back(call);
        across_.push_back({.helper = helper});
    }

    void noteSystemValue(const SystemValue& value, ValueId reader) {
        needs_.systemValues.try_emplace(value.spill.label, value);
        systemValueUses_[value.spill.label].push_back({reader});
    }

    void noteAttributeReads(ValueId attributes) {
        for (const Use& use : memoryUsesOf(module_, attributes))
            for (const uint32_t component : {0U, 1U})
                if (readsBarycentric(module_, use.instruction, component))
                    noteSystemValue(barycentric(component, use.instruction), use.instruction);
    }

    SystemValue barycentric(uint32_t component, ValueId reader) const {
        return {.spill = {.kind = FrameEntryKind::Spill,
                          .type = "float",
                          .size = sizeof(float),
                          .label = component == 0 ? "barycentrics[0]" : "barycentrics[1]",
                          .library = library_,
                          .value = reader},
                .isAttribute = true};
    }

    FrameEntry entryOf(FrameEntryKind kind, ValueId value, ir::TypeId type, uint64_t size, std::string label) const {
        FrameEntry entry{.kind = kind,
                         .type = ir::typeName(module_, type),
                         .size = size,
                         .label = std::move(label),
                         .library = library_,
                         .value = value};
        if (!module_.nameOf(value).empty())
            entry.name = module_.nameOf(value);
        return entry;
    }

    FrameEntry spillOf(ValueId value, ir::TypeId scalar, std::string label) const {
        return entryOf(FrameEntryKind::Spill, value, scalar, module_[scalar].bits > 32 ? 8 : 4, std::move(label));
    }

    void findSpills() {
        for (const ValueId value : llvm::concat<const ValueId>(module_[function_].arguments, instructions_)) {
            if (!liveness_->mayCrossCall(value) || isRecomputed(module_, value))
                continue;
            const ir::Type& type = module_.typeOf(value);
            size_t budget = kMaxMembers;
            if (type.isScalar())
                spillWhereLive(value, std::nullopt, budget);
            for (uint64_t part = 0; part < std::min<uint64_t>(type.partCount(), kMaxMembers); ++part)
                spillWhereLive(value, part, budget);
        }
    }

    void spillWhereLive(ValueId value, std::optional<uint64_t> part, size_t& budget) {
        const std::vector<size_t> crossed = liveness_->callsCrossed(value, usesOf(module_, value, part));
        if (crossed.empty())
            return;
        const std::string whole = dxil::OpCall(module_, value).has(dxil::kReadsRay)
                                      ? systemValueLabel(module_, value)
                                      : cache_.printer(library_).operand(value);
        const ir::TypeId type = part ? module_.typeOf(value).part(*part) : module_[value].type;
        for (const ir::TypeId scalar : scalarsOf(module_, type, budget)) {
            const FrameEntry spill = spillOf(value, scalar, part ? text("{}[{}]", whole, *part) : whole);
            for (const size_t call : crossed)
                across_[call].spills.push_back(spill);
        }
    }

    /// Between the frame and scratch memory.
    void divideAllocas() {
        const llvm::SmallDenseSet<ValueId, 8> calls(calls_.begin(), calls_.end());
        for (const ValueId value : instructions_) {
            if (!module_[value].is(Op::Alloca))
                continue;
            const Uses uses = liveness_ ? memoryUsesOf(module_, value) : Uses{};
            const bool isPassed =
                std::ranges::any_of(uses, [&](const Use& use) { return calls.contains(use.instruction); });
            const bool isInFrame = isPassed || (liveness_ && !liveness_->callsCrossed({}, uses).empty());
            (isInFrame ? needs_.allocas : needs_.scratch).push_back(allocaOf(value));
        }
        for (const StackNeeds* helper : helpers_) {
            llvm::append_range(needs_.allocas, helper->allocas);
            llvm::append_range(needs_.scratch, helper->scratch);
        }
        if (!helpers_.empty()) {
            dropRepeats(needs_.allocas);
            dropRepeats(needs_.scratch);
        }
    }

    FrameAlloca allocaOf(ValueId value) {
        const ir::TypeId type = module_.typeOf(value).element;
        const uint64_t count =
            std::min<uint64_t>(module_.integerOf(module_[value].operands[0]).value_or(1), UINT32_MAX);
        const uint64_t size = std::min(cache_.pointeeBytes(library_, value) * count, kMaxObjectBytes);
        const uint32_t alignment = cache_.dataLayout(library_).alignmentOf(type);
        llvm::StringRef structName = module_[type].name;
        structName.consume_front("struct.");
        std::string label = structName.empty() ? ir::typeName(module_, type) : structName.str();
        return {entryOf(FrameEntryKind::Alloca, value, type, size, std::move(label)),
                module_[value].alignment ? module_[value].alignment : alignment, alignment};
    }

    void addSites(size_t call) {
        Across& across = across_[call];
        if (!across.helper) {
            const std::string callee = hlslNameOf(dxil::OpCall(module_, calls_[call]).info());
            needs_.sites.push_back(
                {{callee, {}, library_, calls_[call], std::move(across.spills)}, std::move(across.readAfter)});
            return;
        }
        for (SiteNeeds inner : llvm::ArrayRef(across.helper->sites).take_front(kMaxSitesOfHelper)) {
            inner.site.spills.insert(inner.site.spills.begin(), across.spills.begin(), across.spills.end());
            inner.readAfter.insert(across.readAfter.begin(), across.readAfter.end());
            needs_.sites.push_back(std::move(inner));
        }
    }

    /// What this function keeps across one of `calls_`.
    struct Across {
        const StackNeeds* helper = nullptr;  ///< null if the call is a site itself
        std::vector<FrameEntry> spills;
        SystemValues readAfter;
    };

    StackNeedsCache& cache_;
    size_t library_;
    ir::FunctionId function_;
    const ir::Module& module_;
    std::vector<ValueId> instructions_;
    std::vector<ValueId> calls_;
    std::vector<Across> across_;
    llvm::SetVector<const StackNeeds*> helpers_;
    std::map<std::string, Uses> systemValueUses_;
    std::optional<CallLiveness> liveness_;  ///< only if there are calls
    StackNeeds needs_;
};

StackNeedsCache::StackNeedsCache(const StateObject& state) : state_(state) {}

const StackNeeds& StackNeedsCache::of(FunctionRef function, ValueId attributes) {
    // A function that calls itself, which DXIL forbids, finds the empty entry.
    const auto [place, isNew] = needs_.try_emplace(function);
    if (isNew && depth_ < kMaxCallDepth) {
        ++depth_;
        place->second = FunctionScan(*this, function).run(attributes);
        --depth_;
    }
    return place->second;
}

uint64_t StackNeedsCache::pointeeBytes(size_t library, ValueId pointer) {
    const ir::Type& type = state_.libraries[library]->module.typeOf(pointer);
    return type.isPointer() ? std::min(dataLayout(library).sizeOf(type.element), kMaxObjectBytes) : 0;
}

const ir::DataLayout& StackNeedsCache::dataLayout(size_t library) {
    return layouts_.try_emplace(library, state_.libraries[library]->module).first->second;
}

const ir::Printer& StackNeedsCache::printer(size_t library) {
    return printers_.try_emplace(library, state_.libraries[library]->module).first->second;
}

}  // namespace dxlens::raytracing
