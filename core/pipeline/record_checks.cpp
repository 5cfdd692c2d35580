#include "core/pipeline/resource_checks.h"
#include "core/pipeline/state_object_checks.h"
#include "core/raytracing/records.h"

#include <llvm/ADT/STLExtras.h>
#include <set>

namespace dxlens::pipeline {
namespace {

using raytracing::Export;
using raytracing::Role;
using raytracing::ScopedSubobject;
using raytracing::StateObject;
using rootsig::RootBinding;

std::string titleOf(const Export& item) {
    return item.isHitGroup() ? "hit group " + item.name : item.name;
}

class RecordChecker {
public:
    RecordChecker(const StateObject& state, Shaders libraries, const Settings& settings, UncheckedList& unchecked)
        : state_(state), libraries_(libraries), isApplicationKnown_(!settings.application.empty()),
          isComplete_(settings.state.isComplete), unchecked_(unchecked) {}

    Findings run() && {
        for (const raytracing::Record& record : raytracing::recordsOf(state_)) {
            const Export& item = state_.exports[record.owner];
            const ScopedSubobject* local = state_.associated(item, Role::LocalRootSignature);
            const ScopedSubobject* global = state_.associated(item, Role::GlobalRootSignature);
            if (local && record.layout.size > raytracing::kMaxRecordBytes)
                reportSize(item, *local, record.layout);
            if (local && global && comparedPairs_.insert({local, global}).second)
                checkOverlap(item, *local, *global);
            if (local && checkedLocals_.insert(local).second)
                checkStaticSamplers(*local);
            if (global)
                compareGlobals(item, *global);
            checkResources(item, local, global);
            noteAbsentSubobjects(item, local, global);
        }
        for (const auto& [place, names] : unbound_)
            unchecked_.add(text("The binding of {} was not checked: it is left to a {} that is not given.",
                                listedBriefly({names.begin(), names.end()}),
                                place.second == Role::LocalRootSignature ? "local root signature" : "root signature"),
                           state_.libraries[place.first]->path);
        if (!ungrouped_.empty())
            unchecked_.add(text("No given hit group has {}, so what the application groups and associates there was "
                                "not checked.",
                                listedBriefly(ungrouped_)));
        return std::move(findings_);
    }

private:
    /// What a hit group's shaders, or one shader, run in each library.
    std::map<size_t, std::vector<ir::FunctionId>> functionsOf(const Export& item) const {
        std::set<raytracing::FunctionRef> all(item.functions.begin(), item.functions.end());
        for (const size_t shader : item.shaders)
            all.insert(state_.exports[shader].functions.begin(), state_.exports[shader].functions.end());
        std::map<size_t, std::vector<ir::FunctionId>> functions;
        for (const raytracing::FunctionRef& function : all)
            functions[function.library].push_back(function.function);
        return functions;
    }

    RootView viewOf(const ScopedSubobject& subobject) const {
        return {subobject.rootSignature, subobject.name, fileOf(state_, subobject.scope)};
    }

    void reportSize(const Export& item, const ScopedSubobject& local, const raytracing::RecordLayout& layout) {
        uint64_t padding = 0;
        for (const raytracing::RecordField& field : layout.fields)
            padding += field.paddingBefore;
        const uint64_t excess = layout.size - raytracing::kMaxRecordBytes;
        findings_.push_back(
            {.rule = "record-size",
             .file = fileOf(state_, item.scope),
             .message = text("With {}, the record of {} takes {} bytes, but a shader record holds at most {}.",
                             local.name, titleOf(item), layout.size, raytracing::kMaxRecordBytes),
             .fix = padding >= excess
                        ? text("Put tables and root descriptors before the constants: {} bytes are padding.", padding)
                        : text("Move at least {} bytes of constants into a buffer behind a root CBV.", excess),
             .subject = item.name});
    }

    void checkOverlap(const Export& item, const ScopedSubobject& local, const ScopedSubobject& global) {
        const std::vector<RootBinding> globals = rootsig::bindingsOf(global.rootSignature);
        for (const RootBinding& own : rootsig::bindingsOf(local.rootSignature)) {
            const auto other = llvm::find_if(
                globals, [&](const RootBinding& binding) { return binding.registers.overlaps(own.registers); });
            if (other == globals.end())
                continue;
            rootsig::RegisterRange shared = own.registers;
            shared.first = std::max(own.registers.first, other->registers.first);
            shared.count = 1;
            findings_.push_back(
                {.rule = "record-overlap",
                 .file = fileOf(state_, local.scope),
                 .message =
                     text("For {}, {} is bound twice: by {} of the local {} ({}) and by {} of the global {} ({}).",
                          titleOf(item), shared.label(), own.label(), local.name, own.registers.label(), other->label(),
                          global.name, other->registers.label()),
                 .fix = "Narrow one of them, or keep local arguments in a register space of their own.",
                 .subject = item.name,
                 .otherFile = fileOf(state_, global.scope)});
        }
    }

    void checkStaticSamplers(const ScopedSubobject& local) {
        for (const rootsig::StaticSampler& sampler : local.rootSignature.staticSamplers) {
            const auto [definition, owner] =
                samplers_.try_emplace({sampler.space, sampler.shaderRegister}, &sampler, &local).first->second;
            if (owner != &local && *definition != sampler)
                findings_.push_back({.rule = "record-static-sampler",
                                     .file = fileOf(state_, local.scope),
                                     .message = text("{} and {} define the static sampler {} differently.", owner->name,
                                                     local.name, sampler.registers().label()),
                                     .fix = "Give both the same definition, or move one to another register.",
                                     .subject = local.name,
                                     .otherFile = fileOf(state_, owner->scope)});
        }
    }

    void compareGlobals(const Export& item, const ScopedSubobject& global) {
        if (!firstWithGlobal_)
            firstWithGlobal_ = &item;
        const ScopedSubobject& first = *state_.associated(*firstWithGlobal_, Role::GlobalRootSignature);
        if (checkedGlobals_.insert(&global).second && first.rootSignature != global.rootSignature)
            findings_.push_back({.severity = Severity::Warning,
                                 .rule = "record-globals-differ",
                                 .file = fileOf(state_, item.scope),
                                 .message = text("The global root signature of {} is {}, but that of {} is {}, so no "
                                                 "DispatchRays can run both.",
                                                 titleOf(item), global.name, titleOf(*firstWithGlobal_), first.name),
                                 .fix = "Give all shaders of one dispatch the same global root signature.",
                                 .subject = item.name});
    }

    /// The root signature that may yet bind what the given ones lack; nothing if none can.
    std::optional<Role> absentRoot(const Export& item, const ScopedSubobject* local,
                                   const ScopedSubobject* global) const {
        if (isComplete_)
            return std::nullopt;
        if (!global)
            return Role::GlobalRootSignature;
        if (item.awaitsSubobject || (!local && !isApplicationKnown_))
            return Role::LocalRootSignature;
        return std::nullopt;
    }

    /// Files that declare all else that an export needs seldom leave just its local root signature to the application.
    bool looksComplete(const Export& item) const {
        return state_.associated(item, Role::GlobalRootSignature) && state_.associated(item, Role::ShaderConfig) &&
               state_.associated(item, Role::PipelineConfig) && !raytracing::lacksGroup(item) && !item.awaitsSubobject;
    }

    void noteAbsentSubobjects(const Export& item, const ScopedSubobject* local, const ScopedSubobject* global) {
        const std::string file = fileOf(state_, item.scope);
        if (raytracing::lacksGroup(item))
            ungrouped_.push_back(item.name);
        if (item.awaitsSubobject)
            unchecked_.add("An association gives a subobject that no given file defines, so that was not checked.",
                           file);
        if (!global && (local || llvm::any_of(llvm::make_pointee_range(state_.libraries), indexesHeaps)))
            unchecked_.add("The global root signature is not given, so its heap flags and its overlap with local ones "
                           "were not checked.",
                           file);
    }

    void reportOnce(Finding finding, std::string_view rootName) {
        const std::string key = text("{} {} {} {} {} {}", finding.rule, finding.severity == Severity::Error,
                                     finding.file, finding.subject, rootName, finding.fix);
        if (reported_.insert(key).second)
            findings_.push_back(std::move(finding));
    }

    void checkResources(const Export& item, const ScopedSubobject* local, const ScopedSubobject* global) {
        const std::optional<Role> absent = absentRoot(item, local, global);
        std::map<size_t, std::vector<ir::FunctionId>> functions = functionsOf(item);
        for (const raytracing::Feed& feed : raytracing::feedsOf(state_, item)) {
            const ResourceUse use{*libraries_[feed.resource.library], feed.resource.index, titleOf(item),
                                  functions[feed.resource.library]};
            if (std::optional<Finding> unassigned = checkAssignment(use)) {
                // Without a root signature, this may be a library that DXC's linker will give its registers.
                unassigned->severity = local || global || isComplete_ ? Severity::Error : Severity::Warning;
                reportOnce(std::move(*unassigned), "");
                continue;
            }
            const bool isLocal = feed.local && (feed.local->isWhole() || !feed.global);
            const bool isOpen = absent && !feed.local && !feed.global;
            if (isOpen)
                unbound_[{feed.resource.library, *absent}].insert(use.resource().displayName());
            if (isOpen && !looksComplete(item))
                continue;
            const rootsig::RootSignature none;
            RootView root = local || global ? viewOf(isLocal || !global ? *local : *global)
                                            : RootView{none, "a state object without root signatures"};
            if (local && global && !feed.local && !feed.global)
                root.name = text("{} or {}", global->name, local->name);
            for (Finding& finding : checkResource(use, root, isLocal ? feed.local : feed.global, unchecked_)) {
                if (isOpen) {
                    finding.severity = Severity::Warning;
                    finding.fix += " If the application adds a local root signature for it, give that one too.";
                }
                reportOnce(std::move(finding), root.name);
            }
        }
        if (global)
            for (const auto& [library, ids] : functions)
                llvm::append_range(findings_,
                                   checkHeapIndexing(*state_.libraries[library], ids, titleOf(item), viewOf(*global)));
    }

    const StateObject& state_;
    Shaders libraries_;
    bool isApplicationKnown_;  ///< a state-object file says all that the application declares
    bool isComplete_;          ///< no root signature is still to come
    UncheckedList& unchecked_;
    /// The resources of each library that are left to each kind of root signature.
    std::map<std::pair<size_t, Role>, std::set<std::string>> unbound_;
    std::vector<std::string> ungrouped_;
    Findings findings_;
    const Export* firstWithGlobal_ = nullptr;
    std::set<std::pair<const ScopedSubobject*, const ScopedSubobject*>> comparedPairs_;
    std::set<const ScopedSubobject*> checkedLocals_;
    std::set<const ScopedSubobject*> checkedGlobals_;
    /// The first definition of each space and register, and who made it.
    std::map<std::pair<uint32_t, uint32_t>, std::pair<const rootsig::StaticSampler*, const ScopedSubobject*>> samplers_;
    std::set<std::string> reported_;  ///< so that a fault which many exports share comes up once
};

}  // namespace

Findings checkRecords(const StateObject& state, Shaders libraries, const Settings& settings, UncheckedList& unchecked) {
    return RecordChecker(state, libraries, settings, unchecked).run();
}

}  // namespace dxlens::pipeline
