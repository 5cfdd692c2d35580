#pragma once

#include "core/cpu/rays/hierarchy.h"
#include "core/scenario/scenario.h"

namespace dxlens::cpu::rays {

/// An instance with its bottom-level acceleration structure.
struct Body {
    struct Primitive {
        Triangle points{};  ///< of a box, its two corners
        uint32_t geometry = 0;
        uint32_t index = 0;
    };

    const scenario::Instance* instance = nullptr;
    uint32_t index = 0;
    Transform toWorld;
    Transform toObject;
    std::vector<Primitive> primitives;
    Hierarchy hierarchy;
};

/// A top-level acceleration structure. It points into its scene.
struct World {
    explicit World(const scenario::Scene& scene);

    std::vector<Body> bodies;
    Hierarchy hierarchy;
};

/// Those of all the scenes of a scenario.
class Worlds {
public:
    explicit Worlds(const scenario::Scenario& scenario);

    /// Null for null.
    const World* find(const scenario::Scene* scene) const { return scene ? &worlds_.at(scene) : nullptr; }

private:
    std::map<const scenario::Scene*, World> worlds_;
};

}  // namespace dxlens::cpu::rays
