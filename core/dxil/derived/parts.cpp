#include "core/dxil/derived/parts.h"

#include "core/container/pipeline_state.h"
#include "core/container/signature_part.h"
#include "core/dxil/derived/function_flags.h"
#include "core/dxil/derived/part_builders.h"
#include "core/dxil/derived/requirements.h"
#include "core/ir/data_layout.h"

#include <algorithm>

namespace dxlens::dxil {
namespace {

std::optional<std::vector<container::SignatureRow>> sortedRows(std::string_view name, Bytes part) {
    auto rows = llvm::expectedToOptional(container::readSignaturePart(name, part));
    if (rows)
        std::ranges::sort(*rows);
    return rows;
}

/// Compilers differ in the order of equal rows and of names, which is no disagreement.
bool agrees(const container::OwnedPart& rebuilt, Bytes stored) {
    if (std::ranges::equal(rebuilt.data, stored))
        return true;
    if (container::isSignaturePart(rebuilt.name))
        return sortedRows(rebuilt.name, rebuilt.data) == sortedRows(rebuilt.name, stored);
    return rebuilt.name == "PSV0" && llvm::expectedToOptional(container::readPipelineState(rebuilt.data)) ==
                                         llvm::expectedToOptional(container::readPipelineState(stored));
}

}  // namespace

Expected<std::vector<container::OwnedPart>> derivedParts(const Shader& shader) {
    ByteWriter features;
    features.u64(featuresOf(shader.flags));
    std::vector<container::OwnedPart> parts = {{"SFI0", features.take()}};
    if (shader.isLibrary()) {
        DXLENS_ASSIGN(const container::RuntimeData stored, container::runtimeDataOf(shader.container));
        parts.push_back({"RDAT", buildRuntimeData(shader, stored.subobjects)});
        return parts;
    }
    parts.push_back({"ISG1", buildSignaturePart(shader, SignatureKind::Input)});
    parts.push_back({"OSG1", buildSignaturePart(shader, SignatureKind::Output)});
    if (!shader.entry().patchConstants().empty())
        parts.push_back({"PSG1", buildSignaturePart(shader, SignatureKind::PatchConstant)});
    parts.push_back({"PSV0", buildPipelineState(shader)});
    return parts;
}

bool isDerivedPart(std::string_view name) {
    return name == "SFI0" || name == "PSV0" || name == "RDAT" || container::isSignaturePart(name);
}

std::vector<std::string> staleParts(const Shader& shader) {
    if (shader.form != Form::Bitcode || !shader.container.find("DXIL"))
        return {};
    if (shader.isLibrary() && shader.obscuringInstruction())
        return {};  // its part is derived from what its code does
    const auto parts = llvm::expectedToOptional(derivedParts(shader));
    if (!parts)
        return {"RDAT"};
    std::vector<std::string> names;
    for (const container::OwnedPart& part : *parts)
        if (!agrees(part, shader.container.find(part.name).value_or(Bytes())))
            names.push_back(part.name);
    return names;
}

std::vector<const Resource*> resourcesInPartOrder(const Shader& shader) {
    std::vector<const Resource*> ordered;
    for (const ResourceClass wanted :
         {ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav})
        for (const Resource& resource : shader.resources)
            if (resource.resourceClass() == wanted)
                ordered.push_back(&resource);
    return ordered;
}

uint32_t upperBoundOf(const Resource& resource) {
    return resource.count == Resource::kUnbounded ? Resource::kUnbounded : resource.lowerBound + resource.count - 1;
}

bool writesDepth(const EntryPoint& entry) {
    return std::ranges::any_of(entry.outputs(), [](const SignatureElement& element) {
        return element.kind >= SemanticKind::Depth && element.kind <= SemanticKind::DepthGreaterEqual;
    });
}

bool runsPerSample(const EntryPoint& entry) {
    return std::ranges::any_of(entry.inputs(), [](const SignatureElement& element) {
        return element.kind == SemanticKind::SampleIndex || element.interpolation == Interpolation::Sample ||
               element.interpolation == Interpolation::NoPerspectiveSample;
    });
}

std::vector<GroupSharedVariable> groupSharedVariables(const ir::Module& module) {
    const ir::DataLayout layout(module);
    std::vector<GroupSharedVariable> variables;
    for (const ir::ValueId global : module.globals())
        if (const ir::Type& pointer = module.typeOf(global); pointer.addressSpace == kGroupSharedAddressSpace)
            variables.push_back({global, static_cast<uint32_t>(layout.sizeOf(pointer.element))});
    return variables;
}

}  // namespace dxlens::dxil
