#pragma once

#include "core/pipeline/settings.h"
#include "core/rootsig/rules.h"

// Which root parameter feeds which resource, over a whole pipeline.
namespace dxlens::pipeline {

struct BindingMap {
    struct Root {
        std::string name;
        rootsig::RootSignature signature;
        std::vector<rootsig::RootBinding> bindings;
    };
    struct Feed {
        size_t root = 0;
        size_t binding = 0;
        bool isSound = true;  ///< it is visible, has all the registers, and is of a kind that can back the resource
        friend auto operator<=>(const Feed&, const Feed&) = default;
    };
    /// Stages that declare the same name at the same registers share one.
    struct Resource {
        const dxil::Resource* declaration = nullptr;
        std::vector<size_t> shaders;  ///< positions among those given
        std::vector<Feed> feeds;
    };

    std::vector<Root> roots;
    std::vector<Resource> resources;
};

/// Root signatures that cannot be read are left out; `checkPipeline` reports them. The map points into the shaders.
BindingMap mapBindings(std::span<const dxil::ShaderPtr> shaders, const Settings& settings);

}  // namespace dxlens::pipeline
