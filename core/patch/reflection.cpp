#include "core/patch/reflection.h"

#include "core/dxil/derived/counters.h"
#include "core/dxil/load.h"
#include "core/dxil/metadata_view.h"
#include "core/dxil/metadata_writer.h"
#include "core/ir/edit/import.h"
#include "core/signature/masks.h"

#include <llvm/ADT/StringMap.h>

namespace dxlens::patch {
namespace {

using dxil::MetadataView;

/// Gives a shader's fields their counterparts in the module of its STAT part, adding those that it lacks.
class Mirror {
public:
    Mirror(const ir::Module& code, ir::Module& reflection)
        : code_(code), reflection_(reflection), types_(ir::importTypes(code, reflection)) {
        for (const ir::MetadataId record : reflection.metadata.find("dx.entryPoints"))
            entryRecords_[MetadataView(reflection, record)[1].string().value_or("")] = record;
    }

    ir::FunctionId function(ir::FunctionId id) {
        if (!id)
            return {};
        const std::string_view name = code_.nameOf(id);
        if (const ir::FunctionId found = reflection_.findFunction(name))
            return found;
        return reflection_.addFunction(name, types_[code_[id].type.index]);
    }

    dxil::EntryPoint entry(dxil::EntryPoint entry) {
        entry.function = function(entry.function);
        entry.tessellation.patchConstantFunction = function(entry.tessellation.patchConstantFunction);
        entry.record = entryRecords_.lookup(entry.symbolName);
        return entry;
    }

    dxil::Resource resource(dxil::Resource resource) {
        const MetadataView ofClass =
            MetadataView::named(reflection_, "dx.resources")[static_cast<size_t>(resource.resourceClass())];
        const MetadataView stored = ofClass[MetadataView(code_, resource.record)[0].u32(~0U)];
        resource.record = stored.id();
        if (stored[1].value())
            resource.symbol = stored[1].value();
        else if (resource.symbol)
            resource.symbol = reflection_.undef(types_[code_[resource.symbol].type.index]);
        return resource;
    }

private:
    const ir::Module& code_;
    ir::Module& reflection_;
    std::vector<ir::TypeId> types_;
    llvm::StringMap<ir::MetadataId> entryRecords_;
};

/// The code's own metadata has none before validator 1.5.
dxil::EntryPoint withUsageMasks(const dxil::Shader& shader, dxil::EntryPoint entry) {
    const signature::EntryUse use = signature::analyzeUse(shader, entry);
    for (const dxil::SignatureKind kind : dxil::kSignatureKinds)
        for (size_t id = 0; id < entry.signature(kind).size(); ++id)
            entry.signature(kind)[id].usageMask = use[kind][id].dxc.usage;
    return entry;
}

void writeCounters(ir::Module& reflection, const dxil::Counters& counters) {
    ir::MetadataTable& table = reflection.metadata;
    std::vector<ir::MetadataId> items;
    for (const auto& [name, count] : counters)
        items.insert(items.end(), {table.string(name), table.value(reflection.constantU32(count))});
    table.setNamed("dx.counters", items.empty() ? items : std::vector{table.tuple(items)});
}

}  // namespace

Expected<ir::Module> updatedReflection(const dxil::Shader& shader) {
    // Reflection is always in the newest format, which validator version 0.0 stands for.
    dxil::Shader reflection{.stage = shader.stage,
                            .shaderModel = shader.shaderModel,
                            .dxilVersion = shader.dxilVersion,
                            .flags = shader.flags,
                            .storedViewIdState = shader.storedViewIdState};
    DXLENS_ASSIGN(reflection.module, dxil::readModulePart(shader.container, "STAT"));
    Mirror mirror(shader.module, reflection.module);
    for (const ir::FunctionId function : shader.module.functions())
        if (shader.module[function].isDefined())
            mirror.function(function);
    for (const dxil::EntryPoint& entry : shader.entries)
        reflection.entries.push_back(mirror.entry(shader.isLibrary() ? entry : withUsageMasks(shader, entry)));
    for (const dxil::Resource& resource : shader.resources)
        reflection.resources.push_back(mirror.resource(resource));
    dxil::writeMetadata(reflection);
    writeCounters(reflection.module, dxil::countInstructions(shader.module));
    return std::move(reflection.module);
}

}  // namespace dxlens::patch
