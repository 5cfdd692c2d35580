#include "core/patch/passes/records/global_signature.h"

#include "core/patch/edits.h"
#include "core/patch/passes/records/host_bindings.h"
#include "core/rootsig/text.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::patch {
namespace {

using rootsig::RootParameter;
using rootsig::RootParameterKind;

/// Root descriptors for the tables and the constants, then one descriptor table for each heap.
std::vector<RootParameter> missingParameters(const rootsig::RootSignature& signature,
                                             std::span<const dxil::Resource* const> needed) {
    std::vector<RootParameter> parameters;
    RootParameter resourceHeap;
    RootParameter samplerHeap;
    for (const dxil::Resource* resource : needed) {
        const rootsig::RegisterRange registers = rootsig::registersOf(*resource);
        if (rootsig::findBinding(signature, registers, dxil::Stage::RayGeneration))
            continue;
        const dxil::ResourceClass resourceClass = resource->resourceClass();
        if (resource->space == kTableSpace)
            parameters.push_back(
                {.kind = resourceClass == dxil::ResourceClass::Cbv ? RootParameterKind::Cbv : RootParameterKind::Srv,
                 .shaderRegister = registers.first,
                 .space = registers.space});
        else
            (resourceClass == dxil::ResourceClass::Sampler ? samplerHeap : resourceHeap)
                .ranges.push_back({registers, rootsig::kDescriptorsVolatile, 0});
    }
    for (const RootParameter& heap : {resourceHeap, samplerHeap})
        if (!heap.ranges.empty())
            parameters.push_back(heap);
    return parameters;
}

std::string describeAdded(std::span<const RootParameter> parameters) {
    std::vector<std::string> items;
    for (const RootParameter& parameter : parameters)
        items.push_back(parameter.isTable() ? text("a table that starts the {} heap",
                                                   parameter.isSamplerTable() ? "sampler" : "resource")
                                            : rootsig::toHlsl(parameter));
    return llvm::join(items, "; ");
}

}  // namespace

bool extendGlobalRootSignature(rootsig::RootSignature& signature, const std::string& name,
                               std::span<const dxil::Shader> shaders, EditLog& log) {
    const std::vector<RootParameter> added = missingParameters(signature, hostResources(shaders));
    if (added.empty())
        return false;
    rootsig::RootSignature extended = signature;
    llvm::append_range(extended.parameters, added);
    if (const std::vector<Finding> faults = rootsig::checkRootSignature(extended, name); !faults.empty()) {
        log.notes.push_back(
            text("The global root signature {} cannot take the new bindings; supply one that has them. {}", name,
                 faults.front().message));
        return false;
    }
    log.notes.push_back(text("The global root signature {} now has, from parameter {} on: {}.", name,
                             signature.parameters.size(), describeAdded(added)));
    signature = std::move(extended);
    return true;
}

void requireGlobalBindings(const raytracing::ApplicationState& application, std::span<const dxil::Shader> shaders,
                           EditLog& log) {
    std::vector<raytracing::Subobject> subobjects = application.subobjects;
    for (const raytracing::Collection& collection : application.collections)
        llvm::append_range(subobjects, collection.subobjects);
    for (const raytracing::Subobject& subobject : subobjects) {
        if (subobject.kind != container::SubobjectKind::GlobalRootSignature)
            continue;
        if (const auto missing = missingParameters(subobject.rootSignature, hostResources(shaders)); !missing.empty())
            log.requirements.push_back(
                {subobject.name, "", "more parameters in this global root signature: " + describeAdded(missing)});
    }
}

Error extendGlobalRootSignatures(std::span<dxil::Shader> shaders, EditLog& log) {
    for (size_t index = 0; index < shaders.size(); ++index) {
        DXLENS_ASSIGN(container::RuntimeData data, container::runtimeDataOf(shaders[index].container));
        const size_t editCount = log.edits.size();
        for (container::Subobject& subobject : data.subobjects) {
            if (subobject.kind != container::SubobjectKind::GlobalRootSignature)
                continue;
            DXLENS_ASSIGN(rootsig::RootSignature signature, rootsig::readRootSignature(subobject.rootSignature));
            if (!extendGlobalRootSignature(signature, subobject.name, shaders, log))
                continue;
            subobject.rootSignature = rootsig::writeRootSignature(signature);
            log.edits.push_back(
                {.shader = index, .reason = text("{} binds the tables and the heap views", subobject.name)});
        }
        if (log.edits.size() != editCount)
            setSubobjects(shaders[index], data.subobjects);
    }
    return Error::success();
}

}  // namespace dxlens::patch
