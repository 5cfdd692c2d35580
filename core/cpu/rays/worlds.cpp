#include "core/cpu/rays/worlds.h"

#include <algorithm>
#include <cmath>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::cpu::rays {
namespace {

/// A box that is inside out becomes the point in its middle.
void mendBox(Point& low, Point& high) {
    if (low[0] <= high[0] && low[1] <= high[1] && low[2] <= high[2])
        return;
    const Box box{low, high};
    low = high = {box.centre(0), box.centre(1), box.centre(2)};
}

void addPrimitives(Body& body, uint32_t position, std::vector<Box>& boxes) {
    const scenario::Geometry& geometry = body.instance->geometries[position];
    const size_t pointCount = geometry.isBoxes ? 2 : 3;
    for (uint32_t index = 0; index < geometry.primitiveCount(); ++index) {
        const auto numbers = std::span(geometry.coordinates).subspan(index * pointCount * 3, pointCount * 3);
        // NaN makes a primitive inactive. It keeps its number.
        if (llvm::any_of(numbers, [](float number) { return std::isnan(number); }))
            continue;
        Body::Primitive primitive{.geometry = position, .index = index};
        for (size_t place = 0; place < numbers.size(); ++place)
            primitive.points[place / 3][place % 3] = numbers[place];
        if (geometry.isBoxes)
            mendBox(primitive.points[0], primitive.points[1]);
        boxes.emplace_back();
        for (const Point& point : std::span(primitive.points).first(pointCount))
            boxes.back().include(point);
        body.primitives.push_back(primitive);
    }
}

Body buildBody(const scenario::Instance& instance, uint32_t index) {
    Body body{.instance = &instance, .index = index, .toWorld = {instance.transform}};
    const std::optional<Transform> inverse = body.toWorld.inverse();
    if (!inverse)
        return body;
    body.toObject = *inverse;
    std::vector<Box> boxes;
    for (uint32_t position = 0; position < instance.geometries.size(); ++position)
        addPrimitives(body, position, boxes);
    body.hierarchy = Hierarchy(boxes);
    return body;
}

Box worldBoundsOf(const Body& body) {
    const Box inner = body.hierarchy.bounds();
    Box outer;
    for (uint32_t corner = 0; corner < 8 && !inner.isEmpty(); ++corner) {
        const auto side = [&](size_t axis) {
            constexpr float kLargest = std::numeric_limits<float>::max();
            return std::clamp((corner >> axis & 1) != 0 ? inner.high[axis] : inner.low[axis], -kLargest, kLargest);
        };
        outer.include(body.toWorld.moved({side(0), side(1), side(2)}));
    }
    return outer;
}

}  // namespace

World::World(const scenario::Scene& scene) {
    std::vector<Box> boxes;
    for (const scenario::Instance& instance : scene.instances) {
        bodies.push_back(buildBody(instance, static_cast<uint32_t>(bodies.size())));
        boxes.push_back(worldBoundsOf(bodies.back()));
    }
    hierarchy = Hierarchy(boxes);
}

Worlds::Worlds(const scenario::Scenario& scenario) {
    for (const auto& [name, resource] : scenario.resources) {
        if (const auto* scene = std::get_if<scenario::Scene>(&resource))
            worlds_.try_emplace(scene, *scene);
    }
}

}  // namespace dxlens::cpu::rays
