#include "core/cpu/rays/shader_run.h"

namespace dxlens::cpu::rays {
namespace {

using raytracing::TableKind;

/// Only the stack limits them in D3D12.
constexpr uint32_t kMaxNestedCallables = 128;

raytracing::RayIndices indicesAt(raytracing::RayIndices indices, const Hit& hit) {
    indices.geometry = hit.geometry;
    indices.instanceContribution = hit.body ? hit.body->instance->hitGroupOffset : 0;
    return indices;
}

uint32_t indexIn(TableKind table, const raytracing::RayIndices& indices) {
    return static_cast<uint32_t>(raytracing::recordIndex(table, indices));
}

Outcome outcomeOf(const Flight& flight) {
    const Hit& hit = flight.search.committed();
    Outcome outcome{hit.body ? Outcome::Kind::Hit : Outcome::Kind::Miss, flight.search.ray(), hit};
    if (hit.body)
        outcome.attributes = hit.isBox ? flight.committed : Attributes::ofTriangle(hit);
    outcome.record = indexIn(outcome.table(), indicesAt(flight.indices, hit));
    return outcome;
}

}  // namespace

void ShaderRun::traceRay(const Call& call) {
    if (!mayTrace())
        return;
    trace(call);
    invoke(call);
}

bool ShaderRun::mayTrace() {
    if (depth_.rays < pipeline().maxDepth())
        return true;
    tracer_.noteUndefined("A ray past the pipeline's recursion depth was not traced.");
    for (const uint32_t lane : wave_.live()) {
        wave_.raise(run::FaultKind::Recursion, lane, [&] {
            return text("This ray would be at depth {}, and MaxTraceRecursionDepth is {}, so the device is removed; "
                        "count the depth in the payload, and stop in time.",
                        depth_.rays + 1, pipeline().maxDepth());
        });
    }
    return false;
}

void ShaderRun::trace(const Call& call) {
    using enum dxil::OpRole;
    checkRay(wave_, call);
    flights_.resize(wave_.laneCount());
    outcomes_.resize(wave_.laneCount());
    for (const uint32_t lane : wave_.active()) {
        const auto word = [&](dxil::OpRole role) { return wave_.word(call[role], lane); };
        Flight& flight = flights_[lane];
        flight.indices = {
            .rayContribution = word(Contribution), .multiplier = word(Multiplier), .missIndex = word(MissIndex)};
        flight.payload = wave_.memory(call[Payload], lane);
        flight.search.begin(tracer_.dispatch().worlds.find(wave_.descriptor(call[Resource], lane).scene),
                            rayIn(wave_, call, lane, word(RayFlags)), word(InstanceMask), pipeline().flags());
    }
    fly(wave_.active());
    for (const uint32_t lane : wave_.active())
        outcomes_[lane] = outcomeOf(flights_[lane]);
}

void ShaderRun::fly(LaneMask lanes) {
    const Depth depth{depth_.rays + 1, depth_.callables};
    while (lanes && !wave_.launch().isStopped()) {
        LaneMask atBoxes;
        LaneMask atTriangles;
        for (const uint32_t lane : lanes) {
            Flight& flight = flights_[lane];
            if (!flight.search.proceed()) {
                lanes = lanes.without(LaneMask::only(lane));
                continue;
            }
            const Hit& hit = flight.search.candidate();
            const raytracing::RayIndices indices = indicesAt(flight.indices, hit);
            const ShaderRecord* record = selectGroup(hit, indexIn(TableKind::HitGroup, indices), lane, &indices);
            callees_[lane] = {.record = record, .ray = &flight.search.ray(), .hit = hit, .flight = &flight};
            if (!hit.isBox) {
                flight.offered = Attributes::ofTriangle(hit);
                atTriangles.add(lane);
            } else if (record && record->intersection) {
                callees_[lane].shader = record->intersection;
                atBoxes.add(lane);
            }
        }
        runCallees(atBoxes, depth);
        offerHits(atTriangles, depth);
    }
}

LaneMask ShaderRun::offerHits(LaneMask lanes, Depth depth) {
    LaneMask asked;
    for (const uint32_t lane : lanes) {
        Visit& visit = callees_[lane];
        if (visit.hit.isOpaque || !visit.record || !visit.record->anyHit)
            continue;
        visit.shader = visit.record->anyHit;
        visit.payload = visit.flight->payload;
        visit.attributes = &visit.flight->offered;
        asked.add(lane);
    }
    runCallees(asked, depth);
    LaneMask accepted;
    for (const uint32_t lane : lanes) {
        const Visit& visit = callees_[lane];
        if (visit.verdict == Visit::Verdict::Ignore)
            continue;
        accepted.add(lane);
        visit.flight->search.commit(visit.hit);
        visit.flight->committed = visit.flight->offered;
        if (visit.verdict == Visit::Verdict::AcceptAndEnd)
            visit.flight->search.end();
    }
    return accepted;
}

void ShaderRun::reportHit(const Call& call) {
    using dxil::OpRole;
    constexpr uint32_t kHitKindMask = 0x7F;
    checkDistance(wave_, call[OpRole::Distance]);
    LaneMask inRange;
    for (const uint32_t lane : wave_.active()) {
        const Visit& own = visits_[lane];
        Hit hit = own.hit;
        hit.distance = wave_.number(call[OpRole::Distance], lane);
        hit.kind = wave_.word(call[OpRole::HitKind], lane) & kHitKindMask;
        if (!own.flight->search.reaches(hit.distance))
            continue;
        own.flight->offered = Attributes::at(wave_, call[OpRole::Attributes], lane);
        callees_[lane] = {.record = own.record, .ray = own.ray, .hit = hit, .flight = own.flight};
        inRange.add(lane);
    }
    const LaneMask accepted = offerHits(inRange, depth_);
    LaneMask ended;
    for (const uint32_t lane : wave_.active()) {
        const Search& search = visits_[lane].flight->search;
        wave_.setWord(call.result, lane, accepted.has(lane) ? 1 : 0);
        visits_[lane].hit.distance = search.committed().distance;
        if (search.hasEnded())
            ended.add(lane);
    }
    if (ended)
        wave_.retire(ended);
}

void ShaderRun::invoke(const Call& call) {
    LaneMask lanes;
    for (const uint32_t lane : wave_.active()) {
        const Outcome& outcome = outcomes_[lane];
        const bool isHit = outcome.kind == Outcome::Kind::Hit;
        if (!outcome.record || (isHit && (outcome.ray.flags & kSkipClosestHit) != 0))
            continue;
        const bool isOwnRay = call.info->has(dxil::kTracesRay);
        const raytracing::RayIndices indices =
            isOwnRay ? indicesAt(flights_[lane].indices, outcome.hit) : raytracing::RayIndices();
        const ShaderRecord* record =
            isHit ? selectGroup(outcome.hit, *outcome.record, lane, isOwnRay ? &indices : nullptr)
                  : select(TableKind::Miss, *outcome.record, lane);
        if (!record || !record->shader)
            continue;
        callees_[lane] = {record->shader, record,      wave_.memory(call[dxil::OpRole::Payload], lane),
                          &outcome.ray,   outcome.hit, &outcome.attributes};
        lanes.add(lane);
    }
    runCallees(lanes, {depth_.rays + 1, depth_.callables});
}

void ShaderRun::callShader(const Call& call) {
    const Operand& index = call[dxil::OpRole::CallableIndex];
    wave_.check(index, Sink::Address);
    LaneMask lanes;
    for (const uint32_t lane : wave_.active()) {
        const ShaderRecord* record = select(TableKind::Callable, wave_.word(index, lane), lane);
        if (!record || !record->shader)
            continue;
        if (depth_.callables == kMaxNestedCallables) {
            tracer_.noteUndefined("Callable shaders were nested too deeply for any stack, and the last did not run.");
            wave_.raise(run::FaultKind::Recursion, lane, [&] {
                return text("Callable shaders are nested more than {} deep, which overflows the stack.",
                            kMaxNestedCallables);
            });
            continue;
        }
        callees_[lane] = {record->shader, record, wave_.memory(call[dxil::OpRole::Payload], lane)};
        lanes.add(lane);
    }
    runCallees(lanes, {depth_.rays, depth_.callables + 1});
}

void ShaderRun::runCallees(LaneMask lanes, Depth depth) {
    if (!lanes)
        return;
    // Shaders that call each other can take for ever without any loop.
    constexpr uint32_t kRunsBetweenLooks = 256;
    if (++calleeRuns_ % kRunsBetweenLooks == 0 && !wave_.launch().keepTime(wave_.worker()))
        return wave_.fail(wave_.launch().timeLimitMessage());
    for (const uint32_t lane : lanes) {
        const Visit& visit = callees_[lane];
        const Code& code = *visit.shader->code;
        const size_t taken = code.parameters.empty() ? 0 : code.variables[code.parameters.front() - 1].bytes;
        if (taken != visit.payload.bytes.size()) {
            raiseRecordFault(lane, [&] {
                return text("The call hands {} bytes to {} in {}, which takes {}.", visit.payload.bytes.size(),
                            code.stage.entry->name, visit.record->id.label(), taken);
            });
        }
    }
    tracer_.run(lanes, callees_, wave_.invocations, depth);
}

const ShaderRecord* ShaderRun::select(TableKind table, uint32_t index, uint32_t lane,
                                      const raytracing::RayIndices* indices) {
    if (const ShaderRecord* record = pipeline().find(table, index))
        return record;
    raiseRecordFault(lane, [&] {
        const std::string sum =
            indices ? text(" ({})", raytracing::selectRecord({.kind = table}, *indices).formula) : "";
        return text("The call selects {}{}, and the table has {}.", scenario::RecordId{table, index}.label(), sum,
                    counted(pipeline().sizeOf(table), "record"));
    });
    return nullptr;
}

const ShaderRecord* ShaderRun::selectGroup(const Hit& hit, uint32_t index, uint32_t lane,
                                           const raytracing::RayIndices* indices) {
    const ShaderRecord* record = select(TableKind::HitGroup, index, lane, indices);
    if (!record || record->name.empty() || (record->intersection != nullptr) == hit.isBox)
        return record;
    raiseRecordFault(lane, [&] {
        return text("A {} of instance {} selects {}, which is the {} hit group {}.", hit.isBox ? "box" : "triangle",
                    hit.body->index, record->id.label(), hit.isBox ? "triangle" : "procedural", record->name);
    });
    return nullptr;
}

void ShaderRun::raiseRecordFault(uint32_t lane, llvm::function_ref<std::string()> message) {
    tracer_.noteUndefined("A call selected a shader record that is not there, or does not fit it.");
    wave_.raise(run::FaultKind::Record, lane, message);
}

}  // namespace dxlens::cpu::rays
