#pragma once

#include "core/cpu/rays/search.h"
#include "core/cpu/wave.h"

// Rays between registers and searches. System values, ray queries and hit objects tell the same things.
namespace dxlens::cpu::rays {

enum class RayValue : uint8_t {
    // clang-format off
    Flags, WorldOrigin, WorldDirection, TMin, Distance,
    // Those of a hit
    ObjectOrigin, ObjectDirection, ObjectToWorld, WorldToObject, InstanceIndex, InstanceId, Contribution, Geometry,
    Primitive, Kind, IsBox, IsNonOpaque, IsFrontFace, Barycentrics,
    // clang-format on
};

struct RayReading {
    RayValue value = RayValue::Flags;
    bool isOfCandidate = false;  ///< of a ray query, and not of its committed hit

    bool needsHit() const { return value > RayValue::Distance; }
};

/// Nothing for an opcode that does more than tell about a ray or its hit.
std::optional<RayReading> readingOf(dxil::DxOp op);

/// Gives the call its result in one lane. A miss has its object in world space, and zeros.
void answer(Wave& wave, const Call& call, uint32_t lane, RayValue value, const Ray& ray, const Hit& hit);

/// The ray among a call's operands, with these flags.
Ray rayIn(const Wave& wave, const Call& call, uint32_t lane, uint32_t flags);

/// For a call that traces: raises the faults of the ray and of the numbers that steer it.
void checkRay(Wave& wave, const Call& call);
/// Likewise for a distance, which may be infinite.
void checkDistance(Wave& wave, const Operand& distance);

}  // namespace dxlens::cpu::rays
