#include "core/cpu/rays/ray_values.h"

#include "core/cpu/launch.h"
#include "core/cpu/numbers.h"

#include "core/cpu/ops/views.h"
#include <cmath>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::cpu::rays {
namespace {

/// The opcodes that read one value: as a system value, of a hit object, and of a query's two hits.
struct ReadingRow {
    RayValue value;
    std::array<dxil::DxOp, 4> ops;
};
constexpr size_t kCandidateColumn = 3;

llvm::DenseMap<uint64_t, RayReading> listReadings() {
    using enum dxil::DxOp;
    using V = RayValue;
    constexpr ReadingRow kRows[] = {
        {V::Flags, {RayFlags, HitObject_RayFlags, RayQuery_RayFlags, None}},
        {V::WorldOrigin, {WorldRayOrigin, HitObject_WorldRayOrigin, RayQuery_WorldRayOrigin, None}},
        {V::WorldDirection, {WorldRayDirection, HitObject_WorldRayDirection, RayQuery_WorldRayDirection, None}},
        {V::TMin, {RayTMin, HitObject_RayTMin, RayQuery_RayTMin, None}},
        {V::Distance, {RayTCurrent, HitObject_RayTCurrent, RayQuery_CommittedRayT, RayQuery_CandidateTriangleRayT}},
        {V::ObjectOrigin,
         {ObjectRayOrigin, HitObject_ObjectRayOrigin, RayQuery_CommittedObjectRayOrigin,
          RayQuery_CandidateObjectRayOrigin}},
        {V::ObjectDirection,
         {ObjectRayDirection, HitObject_ObjectRayDirection, RayQuery_CommittedObjectRayDirection,
          RayQuery_CandidateObjectRayDirection}},
        {V::ObjectToWorld,
         {ObjectToWorld, HitObject_ObjectToWorld3x4, RayQuery_CommittedObjectToWorld3x4,
          RayQuery_CandidateObjectToWorld3x4}},
        {V::WorldToObject,
         {WorldToObject, HitObject_WorldToObject3x4, RayQuery_CommittedWorldToObject3x4,
          RayQuery_CandidateWorldToObject3x4}},
        {V::InstanceIndex,
         {InstanceIndex, HitObject_InstanceIndex, RayQuery_CommittedInstanceIndex, RayQuery_CandidateInstanceIndex}},
        {V::InstanceId, {InstanceID, HitObject_InstanceID, RayQuery_CommittedInstanceID, RayQuery_CandidateInstanceID}},
        {V::Contribution,
         {None, None, RayQuery_CommittedInstanceContributionToHitGroupIndex,
          RayQuery_CandidateInstanceContributionToHitGroupIndex}},
        {V::Geometry,
         {GeometryIndex, HitObject_GeometryIndex, RayQuery_CommittedGeometryIndex, RayQuery_CandidateGeometryIndex}},
        {V::Primitive,
         {PrimitiveIndex, HitObject_PrimitiveIndex, RayQuery_CommittedPrimitiveIndex,
          RayQuery_CandidatePrimitiveIndex}},
        {V::Kind, {HitKind, HitObject_HitKind, None, None}},
        {V::IsBox, {None, None, None, RayQuery_CandidateType}},
        {V::IsNonOpaque, {None, None, None, RayQuery_CandidateProceduralPrimitiveNonOpaque}},
        {V::IsFrontFace, {None, None, RayQuery_CommittedTriangleFrontFace, RayQuery_CandidateTriangleFrontFace}},
        {V::Barycentrics, {None, None, RayQuery_CommittedTriangleBarycentrics, RayQuery_CandidateTriangleBarycentrics}},
    };
    llvm::DenseMap<uint64_t, RayReading> readings;
    for (const ReadingRow& row : kRows) {
        for (const auto [column, op] : llvm::enumerate(row.ops)) {
            if (op != None)
                readings[static_cast<uint64_t>(op)] = {row.value, column == kCandidateColumn};
        }
    }
    return readings;
}

uint32_t bitsAt(std::span<const float> numbers, uint64_t index) {
    return index < numbers.size() ? bitsOf(numbers[index]) : 0;
}

/// `index` is that of a component, or of a matrix's cell.
uint32_t wordOf(RayValue value, const Ray& ray, const Hit& hit, uint64_t index) {
    static constexpr Transform kIdentity;
    const Body* body = hit.body;
    const Transform& toObject = body ? body->toObject : kIdentity;
    switch (value) {
    case RayValue::Flags: return ray.flags;
    case RayValue::WorldOrigin: return bitsAt(ray.origin, index);
    case RayValue::WorldDirection: return bitsAt(ray.direction, index);
    case RayValue::TMin: return bitsOf(ray.tMin);
    case RayValue::Distance: return bitsOf(hit.distance);
    case RayValue::ObjectOrigin: return bitsAt(toObject.moved(ray.origin), index);
    case RayValue::ObjectDirection: return bitsAt(toObject.turned(ray.direction), index);
    case RayValue::ObjectToWorld: return bitsAt((body ? body->toWorld : kIdentity).cells, index);
    case RayValue::WorldToObject: return bitsAt(toObject.cells, index);
    case RayValue::InstanceIndex: return body ? body->index : 0;
    case RayValue::InstanceId: return body ? body->instance->id : 0;
    case RayValue::Contribution: return body ? body->instance->hitGroupOffset : 0;
    case RayValue::Geometry: return hit.geometry;
    case RayValue::Primitive: return hit.primitive;
    case RayValue::Kind: return hit.kind;
    case RayValue::IsBox: return hit.isBox ? 1 : 0;
    case RayValue::IsNonOpaque: return hit.isOpaque ? 0 : 1;
    case RayValue::IsFrontFace: return hit.kind == kFrontFaceKind ? 1 : 0;
    case RayValue::Barycentrics: return bitsAt(hit.barycentrics, index);
    }
    return 0;
}

/// The origin, TMin, the direction and TMax.
llvm::ArrayRef<Operand> rayOperands(const Call& call) {
    return call.range(dxil::OpRole::Origin, 8);
}

/// A null view of a scene is legal, and makes every ray miss. Descriptor 0 is what lies past the end of a heap or a
/// table.
void checkScene(Wave& wave, const Operand& handle) {
    LaneMask lanes = wave.live();
    for (const uint32_t lane : wave.live())
        if (wave.descriptor(handle, lane).isNull() && wave.word(handle, lane) != 0)
            lanes = lanes.without(LaneMask::only(lane));
    forEachView(wave, handle, lanes, [](const View& /*scene*/) {});
}

}  // namespace

std::optional<RayReading> readingOf(dxil::DxOp op) {
    static const llvm::DenseMap<uint64_t, RayReading> readings = listReadings();
    const auto found = readings.find(static_cast<uint64_t>(op));
    return found == readings.end() ? std::nullopt : std::optional(found->second);
}

void answer(Wave& wave, const Call& call, uint32_t lane, RayValue value, const Ray& ray, const Hit& hit) {
    // The row and the component are the last operands of those that have them.
    const size_t last = call.operands.size() - 1;
    uint64_t index = wave.word(call[last], lane);
    if (value == RayValue::ObjectToWorld || value == RayValue::WorldToObject)
        index += uint64_t{4} * wave.word(call[last - 1], lane);
    wave.setWord(call.result, lane, wordOf(value, ray, hit, index));
}

Ray rayIn(const Wave& wave, const Call& call, uint32_t lane, uint32_t flags) {
    const llvm::ArrayRef<Operand> operands = rayOperands(call);
    const auto at = [&](size_t place) { return asFloat(wave.word(operands[place], lane)); };
    return {{at(0), at(1), at(2)}, {at(4), at(5), at(6)}, at(3), at(7), flags & kAllRayFlags};
}

void checkRay(Wave& wave, const Call& call) {
    if (!wave.isSanitized())
        return;
    using enum dxil::OpRole;
    for (const dxil::OpRole role : {RayFlags, InstanceMask, Contribution, Multiplier, MissIndex}) {
        if (call.info->has(role))
            wave.check(call[role], Sink::Address);
    }
    if (call.info->has(Resource))
        checkScene(wave, call[Resource]);
    for (const Operand& operand : rayOperands(call).drop_back())
        wave.check(operand, Sink::Address);
    checkDistance(wave, rayOperands(call).back());
    for (const uint32_t lane : wave.live()) {
        const Ray ray = rayIn(wave, call, lane, 0);
        if (ray.tMin < 0 || ray.tMin > ray.tMax) {
            wave.raise(run::FaultKind::OutOfBounds, lane, [&] {
                return text("The ray runs from TMin {} to TMax {}, and D3D12 needs 0 <= TMin <= TMax.", ray.tMin,
                            ray.tMax);
            });
        }
    }
}

void checkDistance(Wave& wave, const Operand& distance) {
    for (const uint32_t lane : wave.isSanitized() ? wave.live() : LaneMask()) {
        if (!std::isinf(wave.number(distance, lane)))
            wave.report(wave.mark(distance, lane), Sink::Address, lane);
    }
}

}  // namespace dxlens::cpu::rays
