#include "core/patch/source_lines.h"

#include "core/container/pdb.h"
#include "core/container/small_parts.h"
#include "core/dxil/load.h"
#include "core/dxil/metadata_writer.h"
#include "core/dxil/source_map.h"
#include "core/ir/debug_info.h"
#include "core/ir/edit/import.h"
#include "core/ir/writer.h"
#include "core/patch/finish.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::patch {
namespace {

std::vector<ir::ValueId> allInstructions(const ir::Module& module) {
    std::vector<ir::ValueId> all;
    for (const ir::FunctionId function : module.functions())
        llvm::append_range(all, module.instructions(function));
    return all;
}

/// What DXC strips from the code, as far as it still holds after an edit.
bool isCarried(const ir::NamedMetadata& list, const ir::Module& code) {
    return list.name.starts_with("llvm.") || list.name.starts_with("dx.source.") ||
           (list.name == "dx.typeAnnotations" && code.metadata.find(list.name).empty());
}

void copyPart(const container::Container& source, const std::string& name, std::vector<container::OwnedPart>& parts) {
    if (const std::optional<Bytes> data = source.find(name))
        parts.push_back({name, {data->begin(), data->end()}});
}

}  // namespace

SourceLines::SourceLines(dxil::ShaderPtr original) : original_(std::move(original)) {
    const ir::Module& module = original_->module;
    hasOwnLocations_ =
        llvm::any_of(allInstructions(module), [&](ir::ValueId id) { return static_cast<bool>(module[id].location); });
    if (!original_->container.find("ILDB"))
        pdb_ = dxil::findPdb(*original_);
}

bool SourceLines::exist() const {
    return pdb_ ||
           std::ranges::any_of(kDebugParts, [&](auto name) { return original_->container.find(name).has_value(); });
}

const container::Container* SourceLines::debugContainer() const {
    if (pdb_)
        return &pdb_->container;
    return original_->container.find("ILDB") ? &original_->container : nullptr;
}

void SourceLines::beforePass(ir::Module& module) {
    if (hasOwnLocations_ || !debugContainer())
        return;
    const bool isFirst = standIns_.empty();
    for (const ir::ValueId id : allInstructions(module))
        module.setLocation(id, isFirst ? module.metadata.append({.kind = ir::MetadataKind::Debug,
                                                                 .debugCode = ir::kDebugLocation,
                                                                 .operands{ir::MetadataId{}, ir::MetadataId{}},
                                                                 .numbers{id.index, 0}})
                                       : standIns_.lookup(id));
}

void SourceLines::afterPass(ir::Module& module) {
    if (hasOwnLocations_ || !debugContainer())
        return;
    for (const ir::ValueId id : allInstructions(module)) {
        standIns_[id] = module[id].location;
        module.setLocation(id, {});
    }
}

Expected<ir::Module> SourceLines::debugModuleOf(const dxil::Shader& edited) const {
    if (!debugContainer())
        return failure("no PDB with its code lies beside it");
    DXLENS_ASSIGN(const ir::Module old, dxil::readModulePart(*debugContainer(), "ILDB"));
    std::vector<ir::MetadataId> roots;
    llvm::DenseMap<ir::ValueId, ir::MetadataId> oldLocations;
    for (const auto& [instruction, location] : dxil::debugLocations(original_->module, old)) {
        oldLocations[instruction] = location;
        roots.push_back(location);
    }
    if (roots.empty())
        return failure("its debug information does not fit its code");
    for (const ir::NamedMetadata& list : old.metadata.named)
        if (isCarried(list, edited.module))
            llvm::append_range(roots, list.operands);

    dxil::Shader debug = edited;
    ir::Module& module = debug.module;
    const auto copies = ir::importMetadata(old, roots, module);
    for (const ir::NamedMetadata& list : old.metadata.named) {
        if (!isCarried(list, edited.module))
            continue;
        std::vector<ir::MetadataId> operands;
        for (const ir::MetadataId operand : list.operands)
            operands.push_back(copies.lookup(operand));
        module.metadata.setNamed(list.name, std::move(operands));
    }
    for (const ir::ValueId id : allInstructions(module))
        if (const ir::MetadataId standIn = standIns_.lookup(id))
            if (const ir::MetadataId location =
                    oldLocations.lookup({static_cast<uint32_t>(module[standIn].numbers[0])}))
                module.setLocation(id, copies.lookup(location));
    // Without its stripped record, a resource is written with its name.
    for (dxil::Resource& resource : debug.resources)
        resource.record = {};
    dxil::writeMetadata(debug);
    return std::move(module);
}

void SourceLines::attach(dxil::Shader& edited, EditLog& log, PdbNames& names) const {
    if (hasOwnLocations_ || !exist())
        return;
    Expected<ir::Module> debug = debugModuleOf(edited);
    if (!debug) {
        log.notes.push_back(
            text("{}: its source lines are lost, as {}.", fileName(edited.path), messageOf(debug.takeError())));
        return;
    }
    std::vector<container::OwnedPart> parts = {{"ILDB", programOf(edited, ir::writeBitcode(*debug))}};
    for (const char* sources : {"SRCI", "PDBI"})
        copyPart(*debugContainer(), sources, parts);
    if (pdb_) {
        copyPart(pdb_->container, "VERS", parts);
        for (const char* current : {"STAT", "HASH"})
            copyPart(edited.container, current, parts);
    }
    // The old name would lead to the old code's PDB, or replace it.
    const container::Digest hash = pdbHashOf(edited.container);
    const std::string pdbName = pdb_ ? names.nameFor(hash, parts) : container::toHex(hash) + ".pdb";
    parts.insert(parts.begin(), {"ILDN", container::writeDebugName(pdbName)});
    if (!pdb_)
        return addParts(edited, parts);

    addParts(edited, std::span(parts).first(1));
    log.files.push_back(
        {.name = pdbName,
         .source = pdb_->path,
         .bytes = container::writePdb({hash, container::assembleContainer(parts, container::HashStatus::Unsigned)})});
    log.notes.push_back(text("{}: its source lines are now in {}.", fileName(edited.path), pdbName));
}

}  // namespace dxlens::patch
