#include "core/cpu/rays/search.h"

#include <cmath>

namespace dxlens::cpu::rays {
namespace {

using scenario::InstanceFlag;

/// D3D12 leaves any other undefined. It would meet every box, since no comparison rules one out.
bool isTraceable(const Ray& ray) {
    for (size_t axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(ray.origin[axis]) || !std::isfinite(ray.direction[axis]))
            return false;
    }
    return ray.tMin <= ray.tMax;
}

}  // namespace

void Search::begin(const World* world, const Ray& ray, uint32_t instanceMask, uint32_t pipelineFlags) {
    world_ = isTraceable(ray) ? world : nullptr;
    ray_ = ray;
    flags_ = ray.flags | pipelineFlags;
    instanceMask_ = instanceMask;
    candidate_ = {};
    committed_ = {.distance = ray.tMax};
    primitives_.end();
    if (world_)
        bodies_.begin(world_->hierarchy, Line(ray.origin, ray.direction));
}

bool Search::proceed() {
    candidate_ = {};
    while (!hasEnded()) {
        const std::optional<uint32_t> primitive = primitives_.next(ray_.tMin, committed_.distance);
        if (!primitive) {
            if (!enterNextBody())
                end();
        } else if (const std::optional<Hit> hit = examine(body_->primitives[*primitive])) {
            if (hit->isBox || !hit->isOpaque) {
                candidate_ = *hit;
                return true;
            }
            commit(*hit);
        }
    }
    return false;
}

void Search::commit(const Hit& hit) {
    committed_ = hit;
    if (has(kAcceptFirstHit))
        end();
}

void Search::end() {
    world_ = nullptr;
}

bool Search::enterNextBody() {
    while (const std::optional<uint32_t> index = bodies_.next(ray_.tMin, committed_.distance)) {
        body_ = &world_->bodies[*index];
        if ((body_->instance->mask & instanceMask_) == 0)
            continue;
        const Transform& toObject = body_->toObject;
        primitives_.begin(body_->hierarchy, Line(toObject.moved(ray_.origin), toObject.turned(ray_.direction)));
        return true;
    }
    return false;
}

bool Search::isOpaque(const scenario::Geometry& geometry) const {
    if (has(kForceOpaque) || has(kForceNonOpaque))
        return has(kForceOpaque);
    const scenario::Instance& instance = *body_->instance;
    return instance.has(InstanceFlag::ForceOpaque) ||
           (geometry.isOpaque && !instance.has(InstanceFlag::ForceNonOpaque));
}

bool Search::isCulled(bool isFront) const {
    return has(isFront ? kCullFrontFaces : kCullBackFaces) && !body_->instance->has(InstanceFlag::CullDisable);
}

std::optional<Hit> Search::examine(const Body::Primitive& primitive) const {
    const scenario::Geometry& geometry = body_->instance->geometries[primitive.geometry];
    Hit hit{.body = body_,
            .geometry = primitive.geometry,
            .primitive = primitive.index,
            .distance = committed_.distance,
            .isBox = geometry.isBoxes,
            .isOpaque = isOpaque(geometry)};
    if (has(hit.isBox ? kSkipBoxes : kSkipTriangles) || has(hit.isOpaque ? kCullOpaque : kCullNonOpaque))
        return std::nullopt;
    const Line& line = primitives_.line();
    if (hit.isBox) {
        const bool isMet = line.meets({primitive.points[0], primitive.points[1]}, ray_.tMin, committed_.distance);
        return isMet ? std::optional(hit) : std::nullopt;
    }
    const std::optional<TriangleHit> found = line.hit(primitive.points, ray_.tMin, committed_.distance);
    if (!found)
        return std::nullopt;
    const bool isFront = found->isClockwise != body_->instance->has(InstanceFlag::FrontCounterclockwise);
    if (isCulled(isFront))
        return std::nullopt;
    hit.distance = found->distance;
    hit.barycentrics = found->barycentrics;
    hit.kind = isFront ? kFrontFaceKind : kBackFaceKind;
    return hit;
}

}  // namespace dxlens::cpu::rays
