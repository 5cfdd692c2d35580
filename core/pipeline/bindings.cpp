#include "core/pipeline/bindings.h"

#include "core/raytracing/records.h"
#include "core/support/files.h"

#include "core/rootsig/embedded.h"
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace dxlens::pipeline {
namespace {

using raytracing::Role;
using rootsig::BindingMatch;
using rootsig::RootBinding;
using rootsig::RootSignature;

class Mapper {
public:
    Mapper(std::span<const dxil::ShaderPtr> shaders, const Settings& settings)
        : shaders_(shaders), application_(settings.application) {
        for (const RootSignatureFile& file : settings.rootSignatures) {
            if (auto signature = llvm::expectedToStdOptional(rootsig::readRootSignature(file.bytes))) {
                given_ = rootOf(fileName(file.path), *signature);
                application_.subobjects.push_back(
                    raytracing::rootSignatureSubobject(fileName(file.path), *signature, signature->isLocal()));
            }
        }
    }

    BindingMap run() && {
        std::vector<std::optional<size_t>> roots;
        for (const dxil::ShaderPtr& shader : shaders_)
            roots.push_back(given_ ? given_ : embeddedRoot(*shader));
        // Where the stages embed only one root signature, it also serves those that embed none.
        const bool isShared = map_.roots.size() == 1;
        for (size_t index = 0; index < shaders_.size(); ++index)
            if (!shaders_[index]->isLibrary())
                mapStage(index, isShared ? 0 : roots[index]);
        if (const auto state = llvm::expectedToStdOptional(raytracing::buildStateObject(shaders_, application_)))
            for (const raytracing::Record& record : raytracing::recordsOf(*state))
                mapExport(*state, state->exports[record.owner]);
        return std::move(map_);
    }

private:
    size_t rootOf(const std::string& name, const RootSignature& signature) {
        const auto [entry, isNew] = rootsByName_.try_emplace(name, map_.roots.size());
        if (isNew || map_.roots[entry->second].signature != signature) {
            entry->second = map_.roots.size();
            map_.roots.push_back({name, signature, rootsig::bindingsOf(signature)});
        }
        return entry->second;
    }

    std::optional<size_t> embeddedRoot(const dxil::Shader& shader) {
        const auto signature = llvm::expectedToStdOptional(rootsig::embeddedIn(shader)).value_or(std::nullopt);
        return signature ? std::optional(rootOf("Embedded root signature", *signature)) : std::nullopt;
    }

    BindingMap::Resource& resourceOf(size_t shader, const dxil::Resource& declaration) {
        const auto [entry, isNew] = resourcesByKey_.try_emplace(
            text("{} {}", declaration.name, rootsig::registersOf(declaration).label()), map_.resources.size());
        if (isNew)
            map_.resources.push_back({.declaration = &declaration});
        BindingMap::Resource& resource = map_.resources[entry->second];
        if (!llvm::is_contained(resource.shaders, shader))
            resource.shaders.push_back(shader);
        return resource;
    }

    void feed(BindingMap::Resource& resource, size_t root, const std::optional<BindingMatch>& match) {
        if (!match)
            return;
        const RootBinding& found = match->binding;
        const std::vector<RootBinding>& bindings = map_.roots[root].bindings;
        const auto position = llvm::find_if(bindings, [&](const RootBinding& binding) {
            return binding.kind == found.kind && binding.parameter == found.parameter && binding.range == found.range;
        });
        const bool isWrongKind = found.kind == RootBinding::Kind::Descriptor &&
                                 !rootsig::rootDescriptorObstacle(resource.declaration->shape).empty();
        const BindingMap::Feed link{root, static_cast<size_t>(position - bindings.begin()),
                                    match->isWhole() && !isWrongKind};
        if (!llvm::is_contained(resource.feeds, link))
            resource.feeds.push_back(link);
    }

    void mapStage(size_t index, std::optional<size_t> root) {
        const dxil::Shader& shader = *shaders_[index];
        for (const dxil::Resource& declaration : shader.resources) {
            BindingMap::Resource& resource = resourceOf(index, declaration);
            if (root)
                feed(resource, *root,
                     findBinding(map_.roots[*root].signature, rootsig::registersOf(declaration), shader.stage));
        }
    }

    void mapExport(const raytracing::StateObject& state, const raytracing::Export& item) {
        const auto rootFor = [&](Role role) -> size_t {
            const raytracing::ScopedSubobject* subobject = state.associated(item, role);
            return subobject ? rootOf(subobject->name, subobject->rootSignature) : 0;
        };
        const size_t global = rootFor(Role::GlobalRootSignature);
        const size_t local = rootFor(Role::LocalRootSignature);
        for (const raytracing::Feed& source : raytracing::feedsOf(state, item)) {
            BindingMap::Resource& resource = resourceOf(source.resource.library, state.resource(source.resource));
            feed(resource, global, source.global);
            feed(resource, local, source.local);
        }
    }

    std::span<const dxil::ShaderPtr> shaders_;
    raytracing::ApplicationState application_;
    BindingMap map_;
    llvm::StringMap<size_t> rootsByName_;
    llvm::StringMap<size_t> resourcesByKey_;
    std::optional<size_t> given_;
};

}  // namespace

BindingMap mapBindings(std::span<const dxil::ShaderPtr> shaders, const Settings& settings) {
    return Mapper(shaders, settings).run();
}

}  // namespace dxlens::pipeline
