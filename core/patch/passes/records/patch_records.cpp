#include "core/patch/passes/records/patch_records.h"

#include "core/ir/edit/clone.h"
#include "core/patch/edits.h"
#include "core/patch/passes/records/global_signature.h"
#include "core/patch/passes/records/rewrite.h"
#include "core/rootsig/text.h"

#include "core/support/files.h"
#include <algorithm>
#include <map>
#include <set>

namespace dxlens::patch {
namespace {

Error checkOptions(const RecordPatchOptions& options) {
    if (options.descriptorBytes == 0 || options.samplerDescriptorBytes == 0)
        return failure("a descriptor size cannot be 0; give what GetDescriptorHandleIncrementSize reports");
    return raytracing::checkIdentifierSize(options.identifierBytes);
}

/// Lets plain functions that the host launches take part in associations, like raygen shaders.
void addLaunchedFunctions(dxil::Shader& library) {
    const ir::Module& module = library.module;
    for (const ir::FunctionId function : module.functions())
        if (module[function].isDefined() && isLaunchedByHost(module, function) &&
            std::ranges::count(library.entries, function, &dxil::EntryPoint::function) == 0)
            library.entries.push_back({.name = std::string(dxil::unmangled(module.nameOf(function))),
                                       .symbolName = std::string(module.nameOf(function)),
                                       .stage = dxil::Stage::RayGeneration,
                                       .function = function});
}

Expected<PatchPlan> planFor(std::span<dxil::Shader> shaders, const RecordPatchOptions& options) {
    std::vector<const dxil::Shader*> libraries;
    std::vector<size_t> entryCounts;
    for (dxil::Shader& shader : shaders) {
        libraries.push_back(&shader);
        entryCounts.push_back(shader.entries.size());
        addLaunchedFunctions(shader);
    }
    DXLENS_ASSIGN(const raytracing::StateObject state, buildStateObject(libraries, options.application));
    DXLENS_ASSIGN(PatchPlan plan, planPatch(state, options));
    if (!state.exports.empty() && std::ranges::count(state.subobjects, container::SubobjectKind::LocalRootSignature,
                                                     &raytracing::Subobject::kind) == 0)
        plan.notes.emplace_back(
            "There is no local root signature; give one with --local-root-signature or --state-object.");
    for (const Finding& finding : state.findings)
        if (finding.rule == "unresolved-name")
            plan.notes.push_back(finding.message);
    for (size_t index = 0; index < shaders.size(); ++index)
        shaders[index].entries.resize(entryCounts[index]);
    return plan;
}

/// Carries a plan out.
class Patcher {
public:
    Patcher(std::span<dxil::Shader> shaders, const PatchPlan& plan, EditLog& log)
        : shaders_(shaders), versions_(plan.versions), log_(log) {}

    Error apply(const RecordPatchOptions& options, HeapViews& views) {
        // All copies are made before any original changes.
        for (const FunctionVersion& version : versions_)
            functions_.push_back(version.isCopy ? copy(version) : version.original.function);
        for (size_t index = 0; index < versions_.size(); ++index) {
            const FunctionVersion& version = versions_[index];
            dxil::Shader& library = shaders_[version.original.library];
            redirectCalls(version, functions_[index]);
            DXLENS_TRY(within(text("{}: {}", library.path, version.shader),
                              rewriteFunction(library, functions_[index], version, options, views, log_)));
        }
        // Copied instructions have no counterpart in the input.
        for (Edit& edit : log_.edits)
            if (const auto original = originals_.find({edit.shader, edit.origin}); original != originals_.end())
                edit.origin = original->second;
        return Error::success();
    }

private:
    /// Keeps the mangling intact, and is free in every library, because another may have to call it.
    std::string nameForCopy(std::string_view original, std::string_view shader) const {
        const size_t end = std::min(original.find('@'), original.size());
        for (size_t attempt = 1;; ++attempt) {
            std::string name = text("{}_for_{}{}{}", original.substr(0, end), shader,
                                    attempt == 1 ? "" : std::to_string(attempt), original.substr(end));
            if (std::ranges::none_of(shaders_, [&](const dxil::Shader& library) {
                    return library.module.findFunction(name) || library.module.findGlobal(name);
                }))
                return name;
        }
    }

    ir::FunctionId copy(const FunctionVersion& version) {
        const auto [library, original] = version.original;
        ir::Module& module = shaders_[library].module;
        ir::ValueMap copies;
        const ir::FunctionId copied =
            ir::cloneFunction(module, original, nameForCopy(module.nameOf(original), version.shader), &copies);
        module.editFunction(copied).linkage = ir::Linkage::Internal;
        for (const auto& [from, to] : copies)
            originals_[{library, to}] = from;
        log_.edits.push_back({.shader = library,
                              .reason = text("{} is copied for {}, because its callers have different records",
                                             dxil::unmangled(module.nameOf(original)), version.shader)});
        return copied;
    }

    /// The function in the caller's library that stands for a version.
    ir::FunctionId target(size_t library, const FunctionVersion::Call& call) {
        const ir::FunctionId function = functions_[call.version];
        const size_t home = versions_[call.version].original.library;
        if (home == library)
            return function;
        ir::Module& module = shaders_[library].module;
        shaders_[home].module.editFunction(function).linkage = ir::Linkage::External;
        const std::string_view name = shaders_[home].module.nameOf(function);
        const ir::FunctionId declared = module.findFunction(name);
        return declared ? declared : module.addFunction(name, module[call.callee].type, module[call.callee].attributes);
    }

    void redirectCalls(const FunctionVersion& version, ir::FunctionId function) {
        const size_t library = version.original.library;
        ir::Module& module = shaders_[library].module;
        llvm::SmallDenseMap<ir::FunctionId, ir::FunctionId> targets;
        for (const FunctionVersion::Call& call : version.calls)
            if (versions_[call.version].isCopy)
                targets[call.callee] = target(library, call);
        if (targets.empty())
            return;
        for (const ir::ValueId instruction : module.instructions(function)) {
            if (!module[instruction].is(ir::Op::Call) || !targets.contains(module[instruction].callee))
                continue;
            ir::Value call = module[instruction];
            call.callee = targets[call.callee];
            module.rewrite(instruction, std::move(call));
            log_.edits.push_back({library, instruction, instruction,
                                  text("this calls the copy that reads the record of {}", version.shader)});
        }
    }

    std::span<dxil::Shader> shaders_;
    std::span<const FunctionVersion> versions_;
    EditLog& log_;
    std::vector<ir::FunctionId> functions_;  ///< of each version
    std::map<std::pair<size_t, ir::ValueId>, ir::ValueId> originals_;
};

size_t removeReplacedResources(std::span<dxil::Shader> shaders, const PatchPlan& plan, EditLog& log) {
    std::set<size_t> libraries;
    for (const FunctionVersion& version : plan.versions)
        if (!version.bindings.empty())
            libraries.insert(version.original.library);
    size_t count = 0;
    for (const size_t library : libraries) {
        for (const dxil::Resource& resource : removeUnusedResources(shaders[library])) {
            log.edits.push_back(
                {.shader = library,
                 .reason = text("nothing uses {} ({}) any more", resource.displayName(), resource.binding())});
            ++count;
        }
    }
    return count;
}

std::string contentsOfRootDescriptor(const dxil::ResourceShape& shape) {
    if (shape.kind == dxil::ResourceKind::AccelerationStructure)
        return "0, then the heap index of an SRV of the acceleration structure";
    if (shape.resourceClass == dxil::ResourceClass::Cbv)
        return "a byte offset (a multiple of 16), then the heap index of a CBV that holds all that is read";
    return text("a byte offset (a multiple of 4), then the heap index of a raw {} of the buffer",
                shape.resourceClass == dxil::ResourceClass::Uav ? "UAV" : "SRV");
}

/// These are the only arguments that the application must write in another way than before.
void requireRootDescriptors(const PatchPlan& plan, EditLog& log) {
    std::set<std::pair<std::string, std::string>> listed;
    for (const FunctionVersion& version : plan.versions) {
        for (const LocalBinding& local : version.bindings) {
            if (local.binding.kind != rootsig::RootBinding::Kind::Descriptor)
                continue;
            HostRequirement needed = {local.resource.displayName(),
                                      text("byte {} of its {} records", local.field.offset, nameOf(version.table)),
                                      "a root descriptor is no longer a GPU address, but two uints: " +
                                          contentsOfRootDescriptor(local.resource.shape)};
            if (listed.emplace(needed.name, needed.binding).second)
                log.requirements.push_back(std::move(needed));
        }
    }
}

void summarize(RecordPatch& result, const PatchPlan& plan, size_t removedCount) {
    EditLog& log = result.log;
    log.summary =
        plan.shaderCount == 0
            ? "No ray-tracing shader uses a local root argument."
            : text("Local root arguments now come from the shader tables in {}{}.", counted(plan.shaderCount, "shader"),
                   removedCount == 0 ? "" : ", in place of " + counted(removedCount, "binding"));
    log.figures = {{"shaders_patched", static_cast<int64_t>(plan.shaderCount)},
                   {"functions_copied", std::ranges::count_if(plan.versions, &FunctionVersion::isCopy)},
                   {"resources_removed", static_cast<int64_t>(removedCount)}};
    for (const rootsig::StaticSampler& sampler : result.staticSamplers)
        log.requirements.push_back({"static sampler", sampler.registers().label(),
                                    "in the global root signature: " + rootsig::toHlsl(sampler)});
    std::set<std::string> seen;
    std::erase_if(log.notes, [&](const std::string& note) { return !seen.insert(note).second; });
}

}  // namespace

Expected<RecordPatch> patchRecords(std::span<dxil::Shader> shaders, const RecordPatchOptions& options) {
    DXLENS_TRY(checkOptions(options));
    std::vector<dxil::Shader> copies(shaders.begin(), shaders.end());
    DXLENS_ASSIGN(HeapViews views, HeapViews::gather(options.views, copies));
    DXLENS_ASSIGN(const PatchPlan plan, planFor(copies, options));

    RecordPatch result{.log = {.pass = "records", .notes = plan.notes}, .staticSamplers = plan.staticSamplers};
    DXLENS_TRY(Patcher(copies, plan, result.log).apply(options, views));
    const size_t removedCount = removeReplacedResources(copies, plan, result.log);
    DXLENS_TRY(extendGlobalRootSignatures(copies, result.log));
    result.tables = declaredTables(copies);
    result.views = views.all();
    result.log.requirements = requirementsOf(copies, options);
    requireRootDescriptors(plan, result.log);
    requireGlobalBindings(options.application, copies, result.log);
    for (const dxil::Shader& shader : copies)
        if (std::ranges::count(shader.entries, dxil::Stage::Node, &dxil::EntryPoint::stage) > 0)
            result.log.notes.push_back(
                text("{}: the local root arguments of its nodes were not examined, and stay as they are.",
                     fileName(shader.path)));
    summarize(result, plan, removedCount);
    std::ranges::move(copies, shaders.begin());
    return result;
}

}  // namespace dxlens::patch
