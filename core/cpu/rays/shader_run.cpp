#include "core/cpu/rays/shader_run.h"

#include <algorithm>
#include <cstring>

namespace dxlens::cpu::rays {
namespace {

constexpr size_t kMaxLoggedVisits = 255;

/// What the target has beyond the source counts as never written.
void handOver(Memory target, Memory source) {
    copyMemory(target, source);
    const size_t copied = std::min(source.bytes.size() / kBytesOfMark, target.marks.size());
    std::ranges::fill(target.marks.subspan(copied), kNeverWritten);
}

}  // namespace

Attributes Attributes::ofTriangle(const Hit& hit) {
    Attributes attributes{.size = sizeof hit.barycentrics};
    std::memcpy(attributes.bytes.data(), hit.barycentrics.data(), attributes.size);
    return attributes;
}

Attributes Attributes::at(Wave& wave, const Operand& pointer, uint32_t lane) {
    const Memory source = wave.memory(pointer, lane);
    if (source.bytes.size() > kMaxBytes)
        wave.fail(text("the hit's attributes have {} bytes, and D3D12 allows {}", source.bytes.size(), kMaxBytes));
    Attributes attributes{.size = std::min(source.bytes.size(), kMaxBytes)};
    copyMemory({attributes.bytes, attributes.marks}, source);
    return attributes;
}

void Attributes::copyTo(Memory target, bool isRestUndefined) const {
    for (size_t index = 0; index < target.bytes.size(); ++index)
        target.bytes[index] = index < size ? bytes[index] : 0;
    for (size_t index = 0; index < target.marks.size(); ++index)
        target.marks[index] = index < size / kBytesOfMark ? marks[index] : isRestUndefined ? kNeverWritten : 0;
}

Tracer::Tracer(Worker& worker, const Dispatch& dispatch)
    : worker_(worker), dispatch_(dispatch), idle_(dispatch.pipeline.shaderCount()) {}

Tracer::~Tracer() = default;

void Tracer::run(LaneMask lanes, std::span<Visit> visits, const PerLane<Invocation>& invocations, Depth depth) {
    while (lanes && !worker_.launch().isStopped()) {
        const RayShader& shader = *visits[lanes.first()].shader;
        LaneMask together;
        for (const uint32_t lane : lanes) {
            if (visits[lane].shader == &shader)
                together.add(lane);
        }
        lanes = lanes.without(together);

        std::vector<std::unique_ptr<ShaderRun>>& idle = idle_[shader.index];
        if (idle.empty())
            idle.push_back(std::make_unique<ShaderRun>(*this, shader));
        std::unique_ptr<ShaderRun> taken = std::move(idle.back());
        idle.pop_back();
        taken->run(together, visits, invocations, depth);
        idle.push_back(std::move(taken));
    }
}

void Tracer::noteUndefined(std::string_view sentence) {
    if (noted_.insert(sentence).second)
        worker_.launch().addUndefinedCaveat(text("{} D3D12 leaves that undefined", sentence));
}

ShaderRun::ShaderRun(Tracer& tracer, const RayShader& shader)
    : tracer_(tracer), shader_(shader), wave_(tracer.worker(), *shader.code, *this), callees_(wave_.laneCount()) {}

void ShaderRun::run(LaneMask lanes, std::span<Visit> visits, const PerLane<Invocation>& invocations, Depth depth) {
    visits_ = visits;
    depth_ = depth;
    hitObjects_.clear();
    std::vector<run::RecordVisit>& log = tracer_.dispatch().log;
    for (const uint32_t lane : lanes) {
        wave_.invocations[lane] = invocations[lane];
        if (wave_.launch().options().loggedRay == invocations[lane].at && log.size() < kMaxLoggedVisits)
            log.push_back({visits[lane].record->id, shader_.code->stage.entry->stage});
    }
    wave_.start(lanes);
    const size_t parameterCount = shader_.code->parameters.size();
    for (const uint32_t lane : parameterCount > 0 ? lanes : LaneMask()) {
        handOver(wave_.parameter(0, lane), visits[lane].payload);
        if (parameterCount > 1 && visits[lane].attributes)
            visits[lane].attributes->copyTo(wave_.parameter(1, lane), true);
    }
    wave_.run();
    for (const uint32_t lane : parameterCount > 0 ? lanes : LaneMask())
        copyMemory(visits[lane].payload, wave_.parameter(0, lane));
}

void ShaderRun::call(Wave& wave, const Call& call) {
    using dxil::DxOp;
    if (call.info->family == dxil::OpFamily::Reordering)
        return runHitObjectOp(call);
    if (const std::optional<RayReading> reading = readingOf(call.op()))
        return readSystemValue(call, reading->value);
    switch (call.op()) {
    case DxOp::DispatchRaysIndex:
    case DxOp::DispatchRaysDimensions:
        for (const uint32_t lane : wave.active()) {
            const auto& sides =
                call.op() == DxOp::DispatchRaysIndex ? wave.invocations[lane].at : tracer_.dispatch().size;
            const uint32_t axis = wave.word(call[dxil::OpRole::Component], lane);
            wave.setWord(call.result, lane, axis < sides.size() ? sides[axis] : 0);
        }
        return;
    case DxOp::TraceRay: return traceRay(call);
    case DxOp::CallShader: return callShader(call);
    case DxOp::ReportHit: return reportHit(call);
    case DxOp::IgnoreHit: return endAnyHit(Visit::Verdict::Ignore);
    case DxOp::AcceptHitAndEndSearch: return endAnyHit(Visit::Verdict::AcceptAndEnd);
    default: return wave.fail(text("the reference device cannot run {} in a ray-tracing shader", call.info->name));
    }
}

void ShaderRun::readSystemValue(const Call& call, RayValue value) {
    for (const uint32_t lane : wave_.active())
        answer(wave_, call, lane, value, *visits_[lane].ray, visits_[lane].hit);
}

void ShaderRun::endAnyHit(Visit::Verdict verdict) {
    for (const uint32_t lane : wave_.active())
        visits_[lane].verdict = verdict;
    wave_.retire(wave_.active());
}

uint32_t ShaderRun::localDescriptor(Wave& /*wave*/, const ResourceBinding& binding, uint32_t element, uint32_t lane) {
    const LocalSource source = shader_.locals.lookup(binding.resource);
    const std::vector<DescriptorRange>& arguments = visits_[lane].record->arguments;
    const uint64_t place = source.descriptor + element;
    if (source.parameter >= arguments.size() || place >= arguments[source.parameter].count)
        return 0;
    return arguments[source.parameter].first + static_cast<uint32_t>(place);
}

uint32_t ShaderRun::recordOffset(Wave& /*wave*/, uint32_t lane) {
    return visits_[lane].record->offset;
}

}  // namespace dxlens::cpu::rays
