#include "core/cpu/rays/queries.h"
#include "core/cpu/rays/shader_run.h"

namespace dxlens::cpu::rays {
namespace {

/// Nothing frees one before its wave ends.
constexpr size_t kMaxHitObjects = 1 << 19;

uint32_t indexWithin(Outcome::Kind kind, uint32_t index) {
    constexpr uint32_t kHitIndexBits = 28;
    constexpr uint32_t kMissIndexBits = 16;
    return index & ((1U << (kind == Outcome::Kind::Hit ? kHitIndexBits : kMissIndexBits)) - 1);
}

}  // namespace

const Outcome& ShaderRun::hitObjectIn(const Call& call, uint32_t lane) const {
    static const Outcome nothing;
    const uint32_t position = wave_.word(call[dxil::OpRole::HitObject], lane) - 1;
    return position < hitObjects_.size() ? hitObjects_[position] : nothing;
}

void ShaderRun::giveHitObject(const Call& call, uint32_t lane, const Outcome& outcome) {
    if (outcome.kind == Outcome::Kind::Nothing)
        return wave_.setWord(call.result, lane, 0);
    if (hitObjects_.size() == kMaxHitObjects)
        return wave_.fail(text("one wave makes more than {} hit objects; trace fewer rays in each", kMaxHitObjects));
    hitObjects_.push_back(outcome);
    wave_.setWord(call.result, lane, static_cast<uint32_t>(hitObjects_.size()));
}

void ShaderRun::runHitObjectOp(const Call& call) {
    if (call.op() == dxil::DxOp::HitObject_TraceRay) {
        const bool traces = mayTrace();
        if (traces)
            trace(call);
        for (const uint32_t lane : wave_.active())
            giveHitObject(call, lane, traces ? outcomes_[lane] : Outcome());
    } else if (call.op() == dxil::DxOp::HitObject_Invoke) {
        outcomes_.resize(wave_.laneCount());
        for (const uint32_t lane : wave_.active())
            outcomes_[lane] = hitObjectIn(call, lane);
        if (mayTrace())
            invoke(call);
    } else if (const std::optional<RayReading> reading = readingOf(call.op())) {
        for (const uint32_t lane : wave_.active())
            answer(wave_, call, lane, reading->value, hitObjectIn(call, lane).ray, hitObjectIn(call, lane).hit);
    } else {
        for (const uint32_t lane : wave_.active())
            useHitObject(call, lane);
    }
}

void ShaderRun::useHitObject(const Call& call, uint32_t lane) {
    using dxil::DxOp;
    using enum Outcome::Kind;
    const auto tellIf = [&](Outcome::Kind kind) {
        wave_.setWord(call.result, lane, hitObjectIn(call, lane).kind == kind ? 1 : 0);
    };
    switch (call.op()) {
    case DxOp::MaybeReorderThread: return;
    case DxOp::HitObject_MakeNop: return giveHitObject(call, lane, {});
    case DxOp::HitObject_MakeMiss: {
        const Ray ray = rayIn(wave_, call, lane, wave_.word(call[1], lane));
        const uint32_t index = indexWithin(Miss, wave_.word(call[dxil::OpRole::TableIndex], lane));
        return giveHitObject(call, lane, {Miss, ray, {.distance = ray.tMax}, {}, index});
    }
    case DxOp::HitObject_FromRayQuery:
    case DxOp::HitObject_FromRayQueryWithAttrs: return makeFromQuery(call, lane);
    case DxOp::HitObject_IsHit: return tellIf(Hit);
    case DxOp::HitObject_IsMiss: return tellIf(Miss);
    case DxOp::HitObject_IsNop: return tellIf(Nothing);
    case DxOp::HitObject_ShaderTableIndex:
        return wave_.setWord(call.result, lane, hitObjectIn(call, lane).record.value_or(0));
    case DxOp::HitObject_SetShaderTableIndex: {
        Outcome outcome = hitObjectIn(call, lane);
        outcome.record = indexWithin(outcome.kind, wave_.word(call[dxil::OpRole::TableIndex], lane));
        return giveHitObject(call, lane, outcome);
    }
    case DxOp::HitObject_LoadLocalRootTableConstant: return loadRecordConstant(call, lane);
    case DxOp::HitObject_Attributes: {
        const Outcome& outcome = hitObjectIn(call, lane);
        return outcome.attributes.copyTo(wave_.memory(call[dxil::OpRole::Destination], lane), outcome.kind == Hit);
    }
    default: return wave_.fail(text("the reference device cannot run {}", call.info->name));
    }
}

void ShaderRun::makeFromQuery(const Call& call, uint32_t lane) {
    const Search* search = searchOfQuery(wave_, call, lane);
    if (!search || !search->committed().body)
        return giveHitObject(call, lane, {});
    Outcome outcome{Outcome::Kind::Hit, search->ray(), search->committed()};
    if (!outcome.hit.isBox) {
        outcome.attributes = Attributes::ofTriangle(outcome.hit);
    } else if (call.info->has(dxil::OpRole::Attributes)) {
        outcome.hit.kind = wave_.word(call[dxil::OpRole::HitKind], lane);
        outcome.attributes = Attributes::at(wave_, call[dxil::OpRole::Attributes], lane);
    }
    giveHitObject(call, lane, outcome);
}

void ShaderRun::loadRecordConstant(const Call& call, uint32_t lane) {
    const Outcome& outcome = hitObjectIn(call, lane);
    const ShaderRecord* record = outcome.record ? select(outcome.table(), *outcome.record, lane) : nullptr;
    const uint32_t offset = wave_.word(call[dxil::OpRole::RecordOffset], lane);
    const uint32_t word = offset / sizeof(uint32_t);
    const bool isThere =
        record && offset % sizeof(uint32_t) == 0 && word < record->constants.size() && record->constants[word];
    wave_.setWord(call.result, lane, isThere ? *record->constants[word] : 0);
    // Shaders peek into the records of hits and misses alike, and use what they need.
    if (record && !isThere)
        wave_.setMark(call.result, lane, kNeverWritten);
}

}  // namespace dxlens::cpu::rays
