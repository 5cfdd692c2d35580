#pragma once

#include "core/cpu/rays/pipeline.h"
#include "core/cpu/rays/ray_values.h"

namespace dxlens::cpu::rays {

class ShaderRun;

/// What a hit hands to its shaders.
struct Attributes {
    static constexpr size_t kMaxBytes = 32;

    std::array<uint8_t, kMaxBytes> bytes{};
    std::array<Mark, kMaxBytes / kBytesOfMark> marks{};
    size_t size = 0;

    static Attributes ofTriangle(const Hit& hit);
    /// Those that an operand points to. The run fails if they are too large.
    static Attributes at(Wave& wave, const Operand& pointer, uint32_t lane);
    /// What `target` has beyond them is zero, and marked as never written if `isRestUndefined`.
    void copyTo(Memory target, bool isRestUndefined) const;
};

/// The outcome of a ray, as HLSL's HitObject holds it. TraceRay makes one too, and invokes it at once.
struct Outcome {
    enum class Kind : uint8_t { Nothing, Miss, Hit };

    Kind kind = Kind::Nothing;
    Ray ray;
    Hit hit;
    Attributes attributes;
    std::optional<uint32_t> record;  ///< its index in the miss or the hit table

    raytracing::TableKind table() const {
        return kind == Kind::Hit ? raytracing::TableKind::HitGroup : raytracing::TableKind::Miss;
    }
};

/// A ray on its way, from TraceRay to its outcome.
struct Flight {
    Search search;
    raytracing::RayIndices indices;
    Memory payload;
    Attributes offered;
    Attributes committed;
};

/// One lane's part in one run of a shader.
struct Visit {
    enum class Verdict : uint8_t { Accept, Ignore, AcceptAndEnd };

    const RayShader* shader = nullptr;
    const ShaderRecord* record = nullptr;
    Memory payload;
    const Ray* ray = nullptr;
    Hit hit;
    const Attributes* attributes = nullptr;
    Flight* flight = nullptr;  ///< for an intersection or any-hit shader
    Verdict verdict = Verdict::Accept;
};

/// What all workers of one DispatchRays share.
struct Dispatch {
    const Pipeline& pipeline;
    const Worlds& worlds;
    scenario::Extent size;
    std::vector<run::RecordVisit>& log;  ///< of `Options::loggedRay`, which only one worker has
};

/// How far a shader is from its ray generation shader.
struct Depth {
    uint32_t rays = 0;
    uint32_t callables = 0;
};

/// One worker's waves. A shader has one for each time that it is on the stack.
class Tracer {
public:
    Tracer(Worker& worker, const Dispatch& dispatch);
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
    ~Tracer();

    const Dispatch& dispatch() const { return dispatch_; }
    Worker& worker() const { return worker_; }

    /// Lanes that visit the same shader run as one wave, and keep their numbers. Both lists are by lane.
    void run(LaneMask lanes, std::span<Visit> visits, const PerLane<Invocation>& invocations, Depth depth);
    /// Qualifies the verdict, since D3D12 leaves the rest of such a run undefined.
    void noteUndefined(std::string_view sentence);

private:
    Worker& worker_;
    const Dispatch& dispatch_;
    std::vector<std::vector<std::unique_ptr<ShaderRun>>> idle_;  ///< by shader
    std::set<std::string_view> noted_;
};

/// A wave of one ray-tracing shader, and the host of its opcodes. shader_run.cpp has those that read or end it,
/// tracing.cpp those that run other shaders, and hit_objects.cpp the rest.
class ShaderRun final : public Host {
public:
    ShaderRun(Tracer& tracer, const RayShader& shader);

    void run(LaneMask lanes, std::span<Visit> visits, const PerLane<Invocation>& invocations, Depth depth);

    void call(Wave& wave, const Call& call) override;
    uint32_t localDescriptor(Wave& wave, const ResourceBinding& binding, uint32_t element, uint32_t lane) override;
    uint32_t recordOffset(Wave& wave, uint32_t lane) override;

private:
    const Pipeline& pipeline() const { return tracer_.dispatch().pipeline; }
    void readSystemValue(const Call& call, RayValue value);
    void endAnyHit(Visit::Verdict verdict);

    void traceRay(const Call& call);
    void callShader(const Call& call);
    void reportHit(const Call& call);
    /// Leaves the outcome of each active lane in `outcomes_`.
    void trace(const Call& call);
    void fly(LaneMask lanes);
    /// Runs the any-hit shaders for `callees_`, where they are due, and commits. Gives the lanes that accepted.
    LaneMask offerHits(LaneMask lanes, Depth depth);
    /// Runs the closest-hit and miss shaders of `outcomes_`.
    void invoke(const Call& call);
    void runCallees(LaneMask lanes, Depth depth);
    /// False, with a fault, at the pipeline's recursion limit.
    bool mayTrace();
    /// Null, with a fault, past the end of the table. `indices` explain the index of a hit group.
    const ShaderRecord* select(raytracing::TableKind table, uint32_t index, uint32_t lane,
                               const raytracing::RayIndices* indices = nullptr);
    /// Also null for a hit group of the other type.
    const ShaderRecord* selectGroup(const Hit& hit, uint32_t index, uint32_t lane,
                                    const raytracing::RayIndices* indices);
    void raiseRecordFault(uint32_t lane, llvm::function_ref<std::string()> message);

    void runHitObjectOp(const Call& call);
    void makeFromQuery(const Call& call, uint32_t lane);
    void loadRecordConstant(const Call& call, uint32_t lane);
    void useHitObject(const Call& call, uint32_t lane);
    const Outcome& hitObjectIn(const Call& call, uint32_t lane) const;
    void giveHitObject(const Call& call, uint32_t lane, const Outcome& outcome);

    Tracer& tracer_;
    const RayShader& shader_;
    Wave wave_;
    std::span<Visit> visits_;
    Depth depth_;
    uint32_t calleeRuns_ = 0;
    // These three are by lane.
    std::vector<Visit> callees_;
    std::vector<Flight> flights_;
    std::vector<Outcome> outcomes_;
    std::vector<Outcome> hitObjects_;  ///< a handle is a position here, plus 1
};

}  // namespace dxlens::cpu::rays
