#include "core/dxil/debug_module.h"

#include "core/container/container_writer.h"
#include "core/container/pdb.h"
#include "core/container/small_parts.h"
#include "core/dxil/load.h"
#include "core/dxil/symbols.h"
#include "core/support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace dxlens::dxil {
namespace {

namespace paths = llvm::sys::path;

std::vector<std::string> candidateNames(const Shader& shader) {
    std::vector<std::string> names;
    // The name is a path on the machine that compiled the shader, so only its end is of use.
    if (const std::optional<std::string> name = container::readDebugName(shader.container))
        names.push_back(paths::filename(*name, paths::Style::windows).str());
    if (const std::optional<container::ShaderHash> hash = container::readShaderHash(shader.container))
        names.push_back(container::toHex(hash->digest) + ".pdb");
    names.push_back(paths::stem(shader.path).str() + ".pdb");
    names.push_back(paths::filename(shader.path).str() + ".pdb");
    return names;
}

/// Either the hashes agree or, since encoding the code again changes its hash, the PDB's hash is the name that the
/// shader asks for. A shader without a hash takes a PDB that carries the same name.
bool belongsTo(const container::Pdb& pdb, const container::Container& shader) {
    const std::optional<container::ShaderHash> hash = container::readShaderHash(shader);
    const std::optional<std::string> name = container::readDebugName(shader);
    if (name && name->ends_with(container::toHex(pdb.shaderHash) + ".pdb"))
        return true;
    return hash ? hash->digest == pdb.shaderHash : name && name == container::readDebugName(pdb.container);
}

/// Beside the shader first. A name with folders, as `-Fd rel/sym/a.pdb` leaves it, is tried with each of its ends.
std::vector<std::string> candidatePaths(const Shader& shader, std::span<const std::string> folders) {
    const std::vector<std::string> names = candidateNames(shader);
    std::vector<std::string> candidates;
    const auto add = [&](llvm::StringRef folder, llvm::StringRef name) {
        llvm::SmallString<256> path(folder);
        paths::append(path, name);
        if (!llvm::is_contained(candidates, path))
            candidates.emplace_back(path);
    };
    const llvm::StringRef home = paths::parent_path(shader.path);
    for (const std::string& name : names)
        add(home, name);
    const std::string recorded =
        paths::convert_to_slash(container::readDebugName(shader.container).value_or(""), paths::Style::windows);
    for (llvm::StringRef end = recorded; end.contains('/'); end = end.split('/').second)
        if (!end.starts_with('/') && !end.contains(':'))
            add(home, end);
    for (const std::string& name : names) {
        for (const std::string& folder : folders)
            add(folder, name);
        llvm::append_range(candidates, symbolFilesNamed(name));
    }
    return candidates;
}

/// Keeps the first with code, or else the first of any kind. Gives whether the search is over.
bool considerPdbs(const Shader& shader, const std::vector<std::string>& files, std::optional<DebugContainer>& best) {
    for (const std::string& path : files) {
        const auto bytes = llvm::expectedToOptional(readFile(path));
        auto pdb =
            bytes && container::isPdb(*bytes) ? llvm::expectedToOptional(container::readPdb(*bytes)) : std::nullopt;
        if (!pdb || !belongsTo(*pdb, shader.container))
            continue;
        const bool hasCode = pdb->container.find("ILDB").has_value();
        if (hasCode || !best)
            best = DebugContainer{path, std::move(pdb->container), pdb->shaderHash};
        if (hasCode)
            return true;
    }
    return false;
}

/// Gives a slim PDB the code that its sources compile to, if they can be compiled.
void addRecompiledCode(DebugContainer& pdb) {
    if (pdb.container.find("ILDB") || !pdb.container.find("SRCI"))
        return;
    if (const std::optional<ByteBuffer> part = recompiledDebugPart(pdb.shaderHash, pdb.container))
        pdb.container = container::withPart(pdb.container, "ILDB", *part);
}

}  // namespace

std::optional<DebugContainer> findAnyPdb(const Shader& shader, std::span<const std::string> folders) {
    std::optional<DebugContainer> best;
    if (considerPdbs(shader, candidatePaths(shader, folders), best))
        return best;
    if (const std::optional<container::ShaderHash> hash = container::readShaderHash(shader.container))
        considerPdbs(shader, symbolFilesFor(hash->digest), best);
    return best;
}

std::optional<DebugContainer> findPdb(const Shader& shader, std::span<const std::string> folders) {
    std::optional<DebugContainer> pdb = findAnyPdb(shader, folders);
    if (pdb)
        addRecompiledCode(*pdb);
    return pdb && pdb->container.find("ILDB") ? pdb : std::nullopt;
}

Expected<std::optional<ir::Module>> findDebugModule(const Shader& shader) {
    if (shader.container.find("ILDB"))
        return readModulePart(shader.container, "ILDB");
    if (const std::optional<DebugContainer> pdb = findPdb(shader))
        return within(pdb->path, readModulePart(pdb->container, "ILDB"));
    return std::nullopt;
}

SourceMap findSources(const Shader& shader) {
    std::optional<DebugContainer> pdb = shader.container.find("ILDB") ? std::nullopt : findAnyPdb(shader);
    if (pdb)
        addRecompiledCode(*pdb);
    return mapSources(shader, pdb ? pdb->container : shader.container);
}

}  // namespace dxlens::dxil
