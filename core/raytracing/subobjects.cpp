#include "core/raytracing/subobjects.h"

#include "core/dxil/metadata_view.h"
#include "core/rootsig/text.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>

namespace dxlens::raytracing {
namespace {

using dxil::MetadataView;

std::string stringOf(MetadataView node) {
    return std::string(node.string().value_or(""));
}

ByteBuffer bytesOf(const ir::Module& module, ir::ValueId array) {
    ByteBuffer bytes;
    if (array)
        for (const ir::ValueId element : module[array].operands)
            bytes.push_back(static_cast<uint8_t>(module.integerOf(element).value_or(0)));
    return bytes;
}

Expected<container::Subobject> fromMetadata(const ir::Module& module, MetadataView node) {
    container::Subobject stored;
    stored.name = stringOf(node[0]);
    stored.kind = static_cast<SubobjectKind>(std::min(node[1].u32(~0U), 0xFFU));
    switch (stored.kind) {
    case SubobjectKind::StateObjectConfig: stored.flags = node[2].u32(); return stored;
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature: stored.rootSignature = bytesOf(module, node[2][0].value()); return stored;
    case SubobjectKind::Association:
        stored.associated = stringOf(node[2]);
        for (size_t index = 0; index < node[3].size(); ++index)
            stored.exports.push_back(stringOf(node[3][index]));
        return stored;
    case SubobjectKind::ShaderConfig:
        stored.maxPayloadBytes = node[2].u32();
        stored.maxAttributeBytes = node[3].u32();
        return stored;
    case SubobjectKind::PipelineConfig:
    case SubobjectKind::PipelineConfig1:
        stored.maxRecursionDepth = node[2].u32();
        stored.flags = node[3].u32();
        return stored;
    case SubobjectKind::HitGroup:
        stored.isProcedural = node[2].u32() != 0;
        stored.intersection = stringOf(node[3]);  // not RDAT's order
        stored.anyHit = stringOf(node[4]);
        stored.closestHit = stringOf(node[5]);
        return stored;
    }
    return failure("subobject '{}' in dx.subobjects is of no known kind", stored.name);
}

Expected<std::vector<container::Subobject>> storedSubobjects(const dxil::Shader& library) {
    DXLENS_ASSIGN(container::RuntimeData data, container::runtimeDataOf(library.container));
    if (!data.subobjects.empty())
        return std::move(data.subobjects);
    std::vector<container::Subobject> subobjects;
    for (const ir::MetadataId node : library.module.metadata.find("dx.subobjects")) {
        DXLENS_ASSIGN(container::Subobject stored, fromMetadata(library.module, MetadataView(library.module, node)));
        subobjects.push_back(std::move(stored));
    }
    return subobjects;
}

Expected<Subobject> decoded(container::Subobject stored) {
    Subobject subobject{.kind = stored.kind,
                        .name = std::move(stored.name),
                        .flags = stored.flags,
                        .maxPayloadBytes = stored.maxPayloadBytes,
                        .maxAttributeBytes = stored.maxAttributeBytes,
                        .maxRecursionDepth = stored.maxRecursionDepth,
                        .hitGroup = {stored.isProcedural, stored.anyHit, stored.closestHit, stored.intersection},
                        .associated = std::move(stored.associated),
                        .exports = std::move(stored.exports)};
    std::erase(subobject.exports, "");
    if (subobject.isRootSignature()) {
        DXLENS_ASSIGN(subobject.rootSignature,
                      within(text("subobject '{}'", subobject.name), rootsig::readRootSignature(stored.rootSignature)));
    }
    return subobject;
}

std::string initializerOf(const Subobject& subobject) {
    const HitGroup& group = subobject.hitGroup;
    switch (subobject.kind) {
    case SubobjectKind::StateObjectConfig: return text("{:#x}", subobject.flags);
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature: return text("\"{}\"", rootSignatureLine(subobject));
    case SubobjectKind::Association:
        return text(R"("{}", "{}")", subobject.associated, llvm::join(subobject.exports, ";"));
    case SubobjectKind::ShaderConfig: return text("{}, {}", subobject.maxPayloadBytes, subobject.maxAttributeBytes);
    case SubobjectKind::PipelineConfig: return text("{}", subobject.maxRecursionDepth);
    case SubobjectKind::PipelineConfig1: return text("{}, {:#x}", subobject.maxRecursionDepth, subobject.flags);
    case SubobjectKind::HitGroup:
        return group.isProcedural ? text(R"("{}", "{}", "{}")", group.anyHit, group.closestHit, group.intersection)
                                  : text(R"("{}", "{}")", group.anyHit, group.closestHit);
    }
    return {};
}

}  // namespace

std::string_view nameOf(SubobjectKind kind) {
    switch (kind) {
    case SubobjectKind::StateObjectConfig: return "StateObjectConfig";
    case SubobjectKind::GlobalRootSignature: return "GlobalRootSignature";
    case SubobjectKind::LocalRootSignature: return "LocalRootSignature";
    case SubobjectKind::Association: return "SubobjectToExportsAssociation";
    case SubobjectKind::ShaderConfig: return "RaytracingShaderConfig";
    case SubobjectKind::PipelineConfig: return "RaytracingPipelineConfig";
    case SubobjectKind::HitGroup: return "HitGroup";
    case SubobjectKind::PipelineConfig1: return "RaytracingPipelineConfig1";
    }
    return {};
}

Expected<std::vector<Subobject>> readSubobjects(const dxil::Shader& library) {
    DXLENS_ASSIGN(std::vector<container::Subobject> stored, storedSubobjects(library));
    std::vector<Subobject> subobjects;
    for (container::Subobject& item : stored) {
        DXLENS_ASSIGN(Subobject subobject, decoded(std::move(item)));
        subobjects.push_back(std::move(subobject));
    }
    return subobjects;
}

std::string rootSignatureLine(const Subobject& subobject) {
    rootsig::RootSignature signature = subobject.rootSignature;
    signature.flags &= ~rootsig::kLocalRootSignature;
    std::string items = rootsig::toHlsl(signature);
    std::ranges::replace(items, '\n', ' ');
    return items;
}

std::string toHlsl(const Subobject& subobject) {
    std::string_view geometry;
    if (subobject.kind == SubobjectKind::HitGroup)
        geometry = subobject.hitGroup.isProcedural ? "ProceduralPrimitive" : "Triangle";
    return text("{}{} {} = {{ {} }};", geometry, nameOf(subobject.kind), subobject.name, initializerOf(subobject));
}

}  // namespace dxlens::raytracing
