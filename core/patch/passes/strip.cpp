#include "core/patch/passes/strip.h"

#include "core/container/pdb.h"
#include "core/container/small_parts.h"
#include "core/dxil/debug_module.h"
#include "core/patch/finish.h"
#include "core/support/files.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::patch {
namespace {

using container::OwnedPart;

bool belongsInPdb(const OwnedPart& part) {
    return llvm::is_contained({"ILDB", "STAT", "SRCI", "PDBI"}, part.name);
}

void putPart(std::vector<OwnedPart>& parts, OwnedPart part) {
    std::erase_if(parts, [&](const OwnedPart& old) { return old.name == part.name; });
    parts.push_back(std::move(part));
}

/// Takes a PDB of that name out of `files`.
std::vector<OwnedPart> partsOfOldPdb(const dxil::Shader& shader, const std::string& name,
                                     std::vector<SideFile>& files) {
    if (const auto made = std::ranges::find(files, name, &SideFile::name); made != files.end()) {
        const auto pdb = llvm::expectedToOptional(container::readPdb(made->bytes));
        files.erase(made);
        return pdb ? container::copyParts(pdb->container) : std::vector<OwnedPart>();
    }
    const std::optional<dxil::DebugContainer> pdb = dxil::findAnyPdb(shader);
    return pdb ? container::copyParts(pdb->container) : std::vector<OwnedPart>();
}

/// Gives the PDB's name; empty if the shader has nothing to strip.
std::string stripShader(dxil::Shader& shader, std::vector<SideFile>& files) {
    std::vector<OwnedPart> kept = container::copyParts(shader.container);
    if (llvm::none_of(kept, belongsInPdb))
        return {};
    const auto hashPart = container::readShaderHash(shader.container);
    const container::Digest hash = hashPart ? hashPart->digest : container::containerHash(shader.container.bytes);
    const std::string name = container::toHex(hash) + ".pdb";
    const OwnedPart namePart = {"ILDN", container::writeDebugName(name)};

    std::vector<OwnedPart> moved = partsOfOldPdb(shader, name, files);
    putPart(moved, namePart);
    for (const OwnedPart& part : kept)
        if (belongsInPdb(part) || part.name == "HASH" || part.name == "VERS")
            putPart(moved, part);
    files.push_back(
        {.name = name,
         .bytes = container::writePdb({hash, container::assembleContainer(moved, container::HashStatus::Unsigned)})});

    std::erase_if(kept, belongsInPdb);
    shader.container = container::assembleContainer(kept, container::inheritedHash(shader.container.hash));
    addParts(shader, {&namePart, 1});
    return name;
}

}  // namespace

void stripShaders(std::span<dxil::Shader> shaders, EditLog& log, std::vector<SideFile>& files) {
    int64_t before = 0;
    int64_t after = 0;
    for (size_t index = 0; index < shaders.size(); ++index) {
        dxil::Shader& shader = shaders[index];
        before += std::ssize(shader.container.bytes);
        if (const std::string name = stripShader(shader, files); !name.empty())
            log.edits.push_back({.shader = index, .reason = "Its debug and reflection data are now in " + name});
        after += std::ssize(shader.container.bytes);
        if (!shader.module.metadata.find("llvm.dbg.cu").empty())
            log.notes.push_back(text("{}: the debug information inside its code stays.", fileName(shader.path)));
    }
    log.figures = {{"bytes_before", before}, {"bytes_after", after}, {"bytes_saved", before - after}};
    log.summary = log.edits.empty() ? "Nothing to strip: no shader has debug or reflection parts."
                                    : text("Moved {} of {} into PDBs.", before - after, counted(before, "byte"));
}

}  // namespace dxlens::patch
