#pragma once

#include "core/raytracing/state_object.h"
#include "core/rootsig/text.h"
#include "tests/support/data.h"

namespace dxlens::raytracing {

/// It has the raygen shader UpdateProbe, the any-hit shader Cutout, the closest-hit shader Bounce and the miss shader
/// Sky.
inline constexpr std::string_view kBareLibrary = "features/dxr_no_subobjects.lib.dxil";

/// From the keys of a state-object file, without its braces and version.
inline ApplicationState applicationOf(std::string_view keys) {
    return test::valueOf(parseApplicationState(text(R"({{"version": 1, {}}})", keys), test::dataPath("features")));
}

inline Subobject localRootSignature(std::string name, std::string_view hlsl) {
    return rootSignatureSubobject(std::move(name), test::valueOf(rootsig::parseRootSignature(hlsl)), true);
}

/// A state object that keeps its libraries alive.
struct LoadedState : StateObject {
    explicit LoadedState(std::initializer_list<std::string_view> names, const ApplicationState& application = {}) {
        for (const std::string_view name : names)
            owned.push_back(test::loadShader(name));
        StateObject::operator=(test::valueOf(buildStateObject(owned, application)));
    }

    const Export& operator[](std::string_view name) const { return exports.at(exportsNamed(name).at(0)); }

    std::vector<dxil::ShaderPtr> owned;
};

/// The records take 32 bytes (UpdateProbe, Plain), 40 (Sky) and 72 (Leaf).
inline LoadedState forest() {
    return LoadedState({kBareLibrary}, applicationOf(R"x(
        "hit_groups": [{"name": "Leaf", "closest_hit": "Bounce", "any_hit": "Cutout"}, {"name": "Plain"}],
        "local_root_signatures": [{"name": "Material", "file": "dxr_no_subobjects.local.rts", "exports": ["Leaf"]},
                                  {"name": "Backdrop", "text": "SRV(t9)", "exports": ["Sky"]}])x"));
}

}  // namespace dxlens::raytracing
