#include "core/cost/divergence.h"
#include "core/dxil/handles.h"
#include "core/dxil/signature_access.h"
#include "core/dxil/stages.h"
#include "core/ir/pointers.h"
#include "core/pipeline/checks.h"
#include "core/pipeline/resource_checks.h"

#include <llvm/ADT/STLExtras.h>
#include <set>

namespace dxlens::pipeline {
namespace {

/// The values that choose the item of an array, or the descriptor of a heap, and are no constants.
llvm::SmallVector<ir::ValueId, 2> computedIndices(const ir::Module& module, const dxil::HandleSource& source) {
    llvm::SmallVector<ir::ValueId, 2> indices;
    if (source.index)
        indices.push_back(source.index);
    if (source.pointer)
        for (const ir::ValueId step : ir::derivationOf(module, source.pointer))
            if (module[step].is(ir::Op::GetElementPtr))
                llvm::append_range(indices, llvm::drop_begin(module[step].operands));
    llvm::erase_if(indices, [&](ir::ValueId index) { return module[index].isConstant(); });
    return indices;
}

/// The divergence analysis takes whatever it cannot follow for divergent. A warning needs more: a value behind the
/// index that is known to differ between lanes.
class LaneSources {
public:
    LaneSources(const dxil::Shader& shader, ir::FunctionId function)
        : module_(shader.module), cfg_(module_, function), loops_(module_, cfg_),
          divergence_(cost::findDivergence(module_, function, cfg_, loops_)) {
        for (const dxil::EntryPoint& entry : shader.entries)
            if (entry.function == function)
                entry_ = &entry;
    }

    /// The name of such a value; empty if there is none.
    std::string behind(ir::ValueId index) {
        llvm::SmallVector<ir::ValueId> pending = {index};
        llvm::DenseSet<ir::ValueId> seen;
        while (!pending.empty()) {
            const ir::ValueId id = pending.pop_back_val();
            if (!divergence_.values.contains(id) || innocent_.contains(id) || !seen.insert(id).second)
                continue;
            if (std::string name = nameIfSource(id); !name.empty())
                return name;
            addCauses(id, pending);
        }
        innocent_.insert(seen.begin(), seen.end());
        return {};
    }

private:
    void addCauses(ir::ValueId id, llvm::SmallVector<ir::ValueId>& pending) const {
        const ir::Value& value = module_[id];
        const dxil::OpCall call(module_, id);
        if (call.is(dxil::OpFamily::Wave) && call.has(dxil::OpRole::Lane))
            return pending.push_back(call[dxil::OpRole::Lane]);
        if (value.is(ir::Op::Call) && !call)
            return;
        llvm::append_range(pending, value.operands);
        if (value.is(ir::Op::Phi) && !llvm::all_equal(value.operands))
            for (const ir::BlockId from : value.targets)
                pending.push_back(choiceBefore(from));
    }

    /// The nearest branch that has more than one way, on a straight path to the block's end.
    ir::ValueId choiceBefore(ir::BlockId block) const {
        for (size_t steps = 0; steps < cfg_.blocks().size() && module_.successors(block).size() == 1 &&
                               cfg_.predecessors(block).size() == 1;
             ++steps)
            block = cfg_.predecessors(block).front();
        return module_[block].last;
    }

    bool isOnlyThreadOnAxis(const dxil::OpCall& call) const {
        if (!entry_ || entry_->threads[0] == 0 || !call.is(dxil::OpFamily::SystemValue))
            return false;
        const std::optional<uint64_t> axis = call.constant(dxil::OpRole::Component);
        return axis && *axis < 3 ? entry_->threads[*axis] == 1 : entry_->threads == std::array{1U, 1U, 1U};
    }

    std::string nameIfSource(ir::ValueId id) const {
        using dxil::DxOp;
        using enum dxil::OpFamily;
        if (module_[id].kind == ir::ValueKind::Argument)
            return entry_ && dxil::takesPayload(entry_->stage) ? "the ray's payload or attributes" : "";
        if (module_[id].is(ir::Op::AtomicRmw) || module_[id].is(ir::Op::CmpXchg))
            return "the result of an atomic operation";
        const dxil::OpCall call(module_, id);
        if (!call || isOnlyThreadOnAxis(call))
            return {};
        if (const auto access = entry_ ? dxil::signatureAccess(module_, id, entry_->stage) : std::nullopt)
            return "the input " + entry_->signature(access->signature)[access->element].displayName();
        if (call.has(dxil::kReadsResource) && call.has(dxil::kWritesResource))
            return "the result of an atomic operation";
        // The lanes of a wave seldom differ in their view or their ray's flags, and a read of one lane follows that
        // lane.
        if (call.info().op == DxOp::ViewID || call.info().op == DxOp::RayFlags || call.has(dxil::OpRole::Lane))
            return {};
        if (call.is(SystemValue) && call.info().allows(dxil::Stage::Compute))
            return "the thread's ID";
        return llvm::is_contained({SystemValue, Wave, RayTracing, RayQuery, Reordering}, call.info().family)
                   ? std::string(call.info().name)
                   : "";
    }

    const ir::Module& module_;
    const dxil::EntryPoint* entry_ = nullptr;
    ir::Cfg cfg_;
    cost::LoopForest loops_;
    cost::Divergence divergence_;
    llvm::DenseSet<ir::ValueId> innocent_;  ///< that an earlier search has followed in vain
};

std::string nameOfIndexed(const dxil::Shader& shader, const dxil::HandleSource& source) {
    using enum dxil::HandleSource::Kind;
    if (source.kind == Declared)
        return shader.resources[source.resource].displayName();
    return source.kind == ResourceHeap ? "ResourceDescriptorHeap" : "SamplerDescriptorHeap";
}

void checkIndicesIn(const dxil::Shader& shader, ir::FunctionId function, Findings& findings) {
    const ir::Module& module = shader.module;
    std::optional<LaneSources> lanes;
    llvm::DenseSet<ir::ValueId> seenHandles;
    std::set<std::pair<std::string, ir::ValueId>> reported;
    const auto check = [&](ir::ValueId use, const dxil::HandleSource& source) {
        for (const ir::ValueId index : computedIndices(module, source)) {
            if (!lanes)
                lanes.emplace(shader, function);
            const std::string cause = lanes->behind(index);
            const std::string name = nameOfIndexed(shader, source);
            if (cause.empty() || !reported.emplace(name, index).second)
                continue;
            findings.push_back({.severity = Severity::Warning,
                                .rule = "index-non-uniform",
                                .file = shader.path,
                                .message = text("The index into {} depends on {}, so it may differ between the lanes "
                                                "of a wave, but it is not marked as such.",
                                                name, cause),
                                .fix = text("Write {}[NonUniformResourceIndex(index)], or WaveReadLaneFirst(index) if "
                                            "all lanes are known to agree.",
                                            name),
                                .subject = name,
                                .instruction = use});
        }
    };
    for (const ir::ValueId id : module.instructions(function)) {
        const dxil::OpCall call(module, id);
        for (const dxil::OpRole role : {dxil::OpRole::Resource, dxil::OpRole::Sampler})
            if (const ir::ValueId handle = call[role]; handle && seenHandles.insert(handle).second)
                for (const dxil::HandleSource& source : dxil::resolveHandle(shader, handle).sources)
                    if (!source.isNonUniform && source.kind != dxil::HandleSource::Kind::Unknown)
                        check(id, source);
    }
}

}  // namespace

Findings checkIndexUniformity(const dxil::Shader& shader) {
    const bool hasArrays =
        llvm::any_of(shader.resources, [](const dxil::Resource& resource) { return resource.count != 1; });
    Findings findings;
    if (hasArrays || indexesHeaps(shader))
        for (const ir::FunctionId function : shader.module.functions())
            checkIndicesIn(shader, function, findings);
    return findings;
}

}  // namespace dxlens::pipeline
