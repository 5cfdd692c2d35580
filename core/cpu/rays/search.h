#pragma once

#include "core/cpu/rays/worlds.h"
#include "core/dxil/ray_flags.h"

namespace dxlens::cpu::rays {

using enum dxil::RayFlag;

inline constexpr uint32_t kFrontFaceKind = 0xFE;
inline constexpr uint32_t kBackFaceKind = 0xFF;

struct Ray {
    Point origin{};
    Point direction{};
    float tMin = 0;
    float tMax = 0;
    uint32_t flags = 0;
};

struct Hit {
    const Body* body = nullptr;  ///< null for a miss
    uint32_t geometry = 0;
    uint32_t primitive = 0;
    float distance = 0;  ///< where the ray ends for now, also for a miss and for a box that is still to be examined
    uint32_t kind = 0;
    std::array<float, 2> barycentrics{};
    bool isBox = false;
    bool isOpaque = true;
};

/// One ray's way through a world, for TraceRay and ray queries alike.
class Search {
public:
    /// Without a world, the ray misses. `pipelineFlags` count like its own, but shaders do not see them.
    void begin(const World* world, const Ray& ray, uint32_t instanceMask, uint32_t pipelineFlags = 0);
    /// Goes on to the next box or non-opaque triangle, and commits the opaque triangles on the way. False at the end.
    bool proceed();
    void commit(const Hit& hit);
    void end();

    bool hasEnded() const { return world_ == nullptr; }
    /// For a box's hit, both ends count.
    bool reaches(float distance) const { return distance >= ray_.tMin && distance <= committed_.distance; }
    const Ray& ray() const { return ray_; }
    /// Has no body unless `proceed` has just given true.
    const Hit& candidate() const { return candidate_; }
    const Hit& committed() const { return committed_; }

private:
    bool has(dxil::RayFlag flag) const { return (flags_ & flag) != 0; }
    bool enterNextBody();
    bool isOpaque(const scenario::Geometry& geometry) const;
    bool isCulled(bool isFront) const;
    std::optional<Hit> examine(const Body::Primitive& primitive) const;

    const World* world_ = nullptr;
    const Body* body_ = nullptr;
    Ray ray_;
    uint32_t flags_ = 0;
    uint32_t instanceMask_ = 0;
    Hit candidate_;
    Hit committed_;
    Hierarchy::Walk bodies_;
    Hierarchy::Walk primitives_;
};

}  // namespace dxlens::cpu::rays
