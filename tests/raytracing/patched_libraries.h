#pragma once

#include "core/patch/finish.h"
#include "core/patch/passes/records/patch_records.h"
#include "tests/raytracing/libraries.h"

namespace dxlens::raytracing {

/// Libraries before or after the record patch.
struct Libraries {
    explicit Libraries(std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            shaders.push_back(*test::loadShader(name));
    }

    /// Finishing verifies the code, and that its bytes load again.
    Libraries& patch(const patch::RecordPatchOptions& options = {}) {
        result = test::valueOf(patchRecords(shaders, options));
        for (dxil::Shader& shader : shaders)
            test::valueOf(patch::finish(shader));
        return *this;
    }
    std::string refusal(const patch::RecordPatchOptions& options = {}) {
        return test::errorOf(patchRecords(shaders, options));
    }

    dxil::Shader& front() { return shaders.front(); }
    std::vector<std::string> resourceNames() const {
        std::vector<std::string> names;
        for (const dxil::Shader& shader : shaders)
            for (const dxil::Resource& resource : shader.resources)
                names.push_back(resource.name);
        return names;
    }
    dxil::Resource& resource(std::string_view name) {
        return front().resources.at(std::ranges::find(front().resources, name, &dxil::Resource::name) -
                                    front().resources.begin());
    }

    std::vector<dxil::Shader> shaders;
    patch::RecordPatch result;
};

/// Gives this local root signature to every export, and patches only the named ones.
inline patch::RecordPatchOptions withLocals(std::string_view hlsl, std::vector<std::string> exports = {}) {
    return {.exports = std::move(exports), .application = {{localRootSignature("Given", hlsl)}}};
}

}  // namespace dxlens::raytracing
