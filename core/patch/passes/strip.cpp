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

/// The PDB that a shader has already.
struct OldPdb {
    std::vector<OwnedPart> parts;
    std::string name;  ///< only of one that was just made for its edited code, which is taken out of the side files
};

OldPdb takeOldPdb(const dxil::Shader& shader, std::vector<SideFile>& files) {
    const auto isOwn = [&](const SideFile& file) {
        return !file.source.empty() && file.name == container::readDebugName(shader.container);
    };
    if (const auto made = std::ranges::find_if(files, isOwn); made != files.end() && !shader.container.find("ILDB")) {
        const auto pdb = llvm::expectedToOptional(container::readPdb(made->bytes));
        OldPdb old = {pdb ? container::copyParts(pdb->container) : std::vector<OwnedPart>(), made->name};
        files.erase(made);
        return old;
    }
    const std::optional<dxil::DebugContainer> pdb = dxil::findAnyPdb(shader);
    return {pdb ? container::copyParts(pdb->container) : std::vector<OwnedPart>()};
}

/// Gives what was done; nothing if the shader has nothing to strip.
std::string stripShader(dxil::Shader& shader, std::vector<SideFile>& files, PdbNames& names) {
    std::vector<OwnedPart> kept = container::copyParts(shader.container);
    if (llvm::none_of(kept, belongsInPdb))
        return {};
    auto [moved, name] = takeOldPdb(shader, files);
    // A PDB that is kept elsewhere stays the one that the shader names, and no file of ours may take its place.
    const std::optional<std::string> absentPdb =
        moved.empty() && !shader.container.find("ILDB") ? container::readDebugName(shader.container) : std::nullopt;
    for (const OwnedPart& part : kept)
        if (belongsInPdb(part) || part.name == "HASH" || part.name == "VERS")
            putPart(moved, part);
    const container::Digest hash = pdbHashOf(shader.container);
    if (name.empty())
        name = (absentPdb ? "reflection-" : "") + names.nameFor(hash, moved);
    const OwnedPart namePart = {"ILDN", container::writeDebugName(name)};
    putPart(moved, namePart);
    files.push_back(
        {.name = name,
         .bytes = container::writePdb({hash, container::assembleContainer(moved, container::HashStatus::Unsigned)})});

    std::erase_if(kept, belongsInPdb);
    shader.container = container::assembleContainer(kept, container::inheritedHash(shader.container.hash));
    if (absentPdb)
        return text("Its reflection data is now in {}, and it still names its PDB {}, which was not found", name,
                    *absentPdb);
    addParts(shader, {&namePart, 1});
    return "Its debug and reflection data are now in " + name;
}

}  // namespace

void stripShaders(std::span<dxil::Shader> shaders, EditLog& log, std::vector<SideFile>& files, PdbNames& names) {
    int64_t before = 0;
    int64_t after = 0;
    for (size_t index = 0; index < shaders.size(); ++index) {
        dxil::Shader& shader = shaders[index];
        before += std::ssize(shader.container.bytes);
        if (const std::string reason = stripShader(shader, files, names); !reason.empty())
            log.edits.push_back({.shader = index, .reason = reason});
        after += std::ssize(shader.container.bytes);
        if (!shader.module.metadata.find("llvm.dbg.cu").empty())
            log.notes.push_back(text("{}: the debug information inside its code stays.", fileName(shader.path)));
    }
    log.figures = {{"bytes_before", before}, {"bytes_after", after}, {"bytes_saved", before - after}};
    log.summary = log.edits.empty() ? "Nothing to strip: no shader has debug or reflection parts."
                                    : text("Moved {} of {} into PDBs.", before - after, counted(before, "byte"));
}

}  // namespace dxlens::patch
