#include "core/dxil/debug_module.h"

#include "core/container/pdb.h"
#include "core/container/small_parts.h"
#include "core/dxil/load.h"
#include "core/support/files.h"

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

}  // namespace

std::optional<DebugContainer> findPdb(const Shader& shader, std::span<const std::string> folders) {
    std::vector<std::string> places = {paths::parent_path(shader.path).str()};
    places.insert(places.end(), folders.begin(), folders.end());
    for (const std::string& folder : places) {
        for (const std::string& name : candidateNames(shader)) {
            llvm::SmallString<256> path(folder);
            paths::append(path, name);
            const auto bytes = llvm::expectedToOptional(readFile(std::string(path)));
            auto pdb =
                bytes && container::isPdb(*bytes) ? llvm::expectedToOptional(container::readPdb(*bytes)) : std::nullopt;
            if (pdb && pdb->container.find("ILDB") && belongsTo(*pdb, shader.container))
                return DebugContainer{std::string(path), std::move(pdb->container)};
        }
    }
    return std::nullopt;
}

Expected<std::optional<ir::Module>> findDebugModule(const Shader& shader) {
    if (shader.container.find("ILDB"))
        return readModulePart(shader.container, "ILDB");
    if (const std::optional<DebugContainer> pdb = findPdb(shader))
        return within(pdb->path, readModulePart(pdb->container, "ILDB"));
    return std::nullopt;
}

SourceMap findSources(const Shader& shader) {
    const std::optional<DebugContainer> pdb = shader.container.find("ILDB") ? std::nullopt : findPdb(shader);
    return mapSources(shader, pdb ? pdb->container : shader.container);
}

}  // namespace dxlens::dxil
