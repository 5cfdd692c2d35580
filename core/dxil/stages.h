#pragma once

#include "core/dxil/signature.h"

#include <optional>
#include <span>

// The order of the stages, which feeds which, and what each one has.
namespace dxlens::dxil {

struct EntryPoint;

/// In the order in which they run.
inline constexpr std::array kGraphicsStages = {Stage::Vertex,        Stage::Hull, Stage::Domain, Stage::Geometry,
                                               Stage::Amplification, Stage::Mesh, Stage::Pixel};

/// A pipeline makes its primitives with the stages of one of these two paths.
constexpr bool isVertexPath(Stage stage) {
    return stage == Stage::Vertex || stage == Stage::Hull || stage == Stage::Domain || stage == Stage::Geometry;
}
constexpr bool isMeshPath(Stage stage) {
    return stage == Stage::Amplification || stage == Stage::Mesh;
}

constexpr bool isGraphics(Stage stage) {
    return isVertexPath(stage) || isMeshPath(stage) || stage == Stage::Pixel;
}
constexpr bool isTessellation(Stage stage) {
    return stage == Stage::Hull || stage == Stage::Domain;
}
/// False for a node, where it depends on the launch.
constexpr bool hasThreadGroup(Stage stage) {
    return stage == Stage::Compute || isMeshPath(stage);
}
constexpr bool takesAttributes(Stage stage) {
    return stage == Stage::ClosestHit || stage == Stage::AnyHit;
}
/// Callable data counts as a payload.
constexpr bool takesPayload(Stage stage) {
    return takesAttributes(stage) || stage == Stage::Miss || stage == Stage::Callable;
}
constexpr uint32_t streamCount(Stage stage) {
    return stage == Stage::Geometry ? kMaxStreams : 1;
}
/// Whether the stage is given that signature, and does not write it.
constexpr bool isInputOf(Stage stage, SignatureKind kind) {
    return kind == SignatureKind::Input || (kind == SignatureKind::PatchConstant && stage == Stage::Domain);
}

/// Compute shaders come after the graphics stages, and all others last.
bool runsBefore(Stage left, Stage right);

/// Whether `consumer` can run right after `producer`.
bool canFeed(Stage producer, Stage consumer);

/// The one of `given` whose outputs `consumer` takes. None if that stage is missing, or `consumer` needs none.
std::optional<Stage> producerAmong(std::span<const Stage> given, Stage consumer);

bool writesPosition(const EntryPoint& entry);

}  // namespace dxlens::dxil
