#include "core/raytracing/patch/global_signature.h"

#include "core/container/root_signature_text.h"
#include "core/patch/edits.h"
#include "core/raytracing/patch/host_bindings.h"

#include <llvm/ADT/StringExtras.h>

namespace dxlens::raytracing {
namespace {

using container::RootParameter;
using container::RootParameterKind;

/// Root descriptors for the tables and the constants, then one descriptor table for each heap.
std::vector<RootParameter> missingParameters(const container::RootSignature& signature,
                                             std::span<const dxil::Resource* const> needed) {
    std::vector<RootParameter> parameters;
    RootParameter resourceHeap;
    RootParameter samplerHeap;
    for (const dxil::Resource* resource : needed) {
        const container::RegisterRange registers = container::registersOf(*resource);
        if (container::findBinding(signature, registers, dxil::Stage::RayGeneration))
            continue;
        const dxil::ResourceClass resourceClass = resource->resourceClass();
        if (resource->space == kTableSpace)
            parameters.push_back(
                {.kind = resourceClass == dxil::ResourceClass::Cbv ? RootParameterKind::Cbv : RootParameterKind::Srv,
                 .shaderRegister = registers.first,
                 .space = registers.space});
        else
            (resourceClass == dxil::ResourceClass::Sampler ? samplerHeap : resourceHeap)
                .ranges.push_back({registers, container::kDescriptorsVolatile, 0});
    }
    for (const RootParameter& heap : {resourceHeap, samplerHeap})
        if (!heap.ranges.empty())
            parameters.push_back(heap);
    return parameters;
}

/// Gives whether it changed the subobject.
Expected<bool> extend(container::Subobject& subobject, std::span<const dxil::Resource* const> needed,
                      std::vector<std::string>& notes) {
    DXLENS_ASSIGN(container::RootSignature signature, container::readRootSignature(subobject.rootSignature));
    const size_t oldCount = signature.parameters.size();
    std::vector<std::string> added;
    for (const RootParameter& parameter : missingParameters(signature, needed)) {
        signature.parameters.push_back(parameter);
        added.push_back(parameter.isTable() ? text("a table that starts the {} heap",
                                                   parameter.isSamplerTable() ? "sampler" : "resource")
                                            : container::toHlsl(parameter));
    }
    if (added.empty())
        return false;
    if (const std::vector<Finding> faults = container::checkRootSignature(signature, subobject.name); !faults.empty()) {
        notes.push_back(text("The global root signature {} cannot take the new bindings; supply one that has them. {}",
                             subobject.name, faults.front().message));
        return false;
    }
    subobject.rootSignature = container::writeRootSignature(signature);
    notes.push_back(text("The global root signature {} now has, from parameter {} on: {}.", subobject.name, oldCount,
                         llvm::join(added, "; ")));
    return true;
}

}  // namespace

Error extendGlobalRootSignatures(std::span<dxil::Shader> shaders, patch::EditLog& log) {
    const std::vector<const dxil::Resource*> needed = hostResources(shaders);
    for (size_t index = 0; index < shaders.size(); ++index) {
        DXLENS_ASSIGN(container::RuntimeData data, container::runtimeDataOf(shaders[index].container));
        const size_t editCount = log.edits.size();
        for (container::Subobject& subobject : data.subobjects) {
            if (subobject.kind != SubobjectKind::GlobalRootSignature)
                continue;
            DXLENS_ASSIGN(const bool isChanged, extend(subobject, needed, log.notes));
            if (isChanged)
                log.edits.push_back(
                    {.shader = index, .reason = text("{} binds the tables and the heap views", subobject.name)});
        }
        if (log.edits.size() != editCount)
            patch::setSubobjects(shaders[index], data.subobjects);
    }
    return Error::success();
}

}  // namespace dxlens::raytracing
