#include "core/cpu/draw/stage.h"

// The geometry shader (D3D11.3 13). Only its first stream is drawn.
namespace dxlens::cpu::graphics {
namespace {

using dxil::DxOp;
using dxil::OpRole;

uint32_t cornersOfStrip(dxil::OutputTopology topology) {
    using Topology = dxil::OutputTopology;
    if (topology == Topology::TriangleStrip || topology == Topology::TriangleList)
        return 3;
    return topology == Topology::LineStrip || topology == Topology::LineList ? 2 : 1;
}

class GeometryStage final : public Consumer {
public:
    GeometryStage(const Pass& pass, const Code& code, Consumer& next)
        : pass_(pass), code_(code), next_(next), state_(code.stage.entry->geometry),
          inputs_(code.stage.entry->inputs()), outputs_(code.stage.entry->outputs()), runners_(pass.launch) {
        batch_.cornersEach = cornersOfStrip(state_.topology);
    }

    Error take(const Batch& primitives) override {
        primitives_ = &primitives;
        const uint32_t count = primitives.size() * state_.instances;
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            end = std::min(count, first + kBatchVertices / std::max(state_.maxVertices, 1U));
            const size_t vertices = size_t{end - first} * state_.maxVertices;
            batch_.vertices.reset(outputs_, vertices, pass_.keeping());
            batch_.progress = primitives.progress.part(first, end, count);
            stripLengths_.assign(vertices, 0);
            DXLENS_TRY(forEachWave(pass_.launch, code_, end - first, batch_.progress,
                                   [&](Worker& worker, uint32_t slot, LaneMask lanes) {
                                       runners_.get(worker, *this, worker).run(first + slot, slot, lanes);
                                   }));
            assemble(first);
            DXLENS_TRY(next_.take(batch_));
        }
        earlierInvocations_ += count;
        return Error::success();
    }

private:
    class Runner final : public Host {
    public:
        Runner(GeometryStage& stage, Worker& worker) : stage_(stage), wave_(worker, stage.code_, *this) {}

        /// `first` counts among all invocations for the incoming batch, and `slot` among those for the outgoing one.
        void run(uint32_t first, uint32_t slot, LaneMask lanes) {
            const dxil::GeometryState& state = stage_.state_;
            for (const uint32_t lane : lanes) {
                const uint32_t invocation = first + lane;
                lanes_[lane] = {invocation / state.instances, invocation % state.instances, state.maxVertices, 0};
                vertices_[lane] = state.maxVertices == 0 ? kNoRecord : (slot + lane) * state.maxVertices;
                wave_.invocations[lane] = {{stage_.primitives_->origins[lanes_[lane].primitive].id, 0, 0},
                                           stage_.earlierInvocations_ + invocation};
            }
            wave_.start(lanes);
            wave_.run();
        }

        void call(Wave& wave, const Call& call) override {
            if (call.info->has(dxil::kEmitsVertex) || call.info->has(dxil::kCutsStrip))
                return emitOrCut(wave, call);
            const Batch& primitives = *stage_.primitives_;
            switch (call.op()) {
            case DxOp::LoadInput:
                return loadElement(wave, call, stage_.inputs_, primitives.vertices,
                                   chooseRecords(wave, call[OpRole::Vertex], primitives.cornersEach, "vertex",
                                                 [&](uint32_t lane, uint32_t corner) {
                                                     return primitives.corner(lanes_[lane].primitive, corner);
                                                 }));
            case DxOp::StoreOutput:
                return storeForNext(stage_.next_, wave, call, stage_.outputs_, stage_.batch_.vertices, vertices_);
            case DxOp::PrimitiveID:
                return answer(wave, call, [&](uint32_t lane) { return wave.invocations[lane].at[0]; });
            case DxOp::GSInstanceID: return answer(wave, call, [&](uint32_t lane) { return lanes_[lane].instance; });
            default: return runCommonCall(stage_.pass_, wave, call);
            }
        }

    private:
        struct Lane {
            uint32_t primitive = 0;
            uint32_t instance = 0;
            uint32_t verticesLeft = 0;  ///< for all streams together
            uint16_t stripLength = 0;
        };

        /// An invocation ends with the last vertex that it may emit.
        void emitOrCut(Wave& wave, const Call& call) {
            const bool emits = call.info->has(dxil::kEmitsVertex);
            LaneMask finished;
            for (const uint32_t lane : wave.active()) {
                Lane& own = lanes_[lane];
                const bool isDrawn = wave.word(call[OpRole::Stream], lane) == 0;
                if (emits && own.verticesLeft > 0) {
                    --own.verticesLeft;
                    if (isDrawn)
                        stage_.stripLengths_[vertices_[lane]++] = ++own.stripLength;
                }
                if (emits && own.verticesLeft == 0)
                    finished.add(lane);
                if (isDrawn && call.info->has(dxil::kCutsStrip))
                    own.stripLength = 0;
            }
            if (finished)
                wave.retire(finished);
        }

        GeometryStage& stage_;
        Wave wave_;
        PerLane<Lane> lanes_{};
        LaneRecords vertices_{};  ///< the one that each lane emits next
    };

    void assemble(uint32_t firstInvocation) {
        const uint32_t each = batch_.cornersEach;
        batch_.clearPrimitives();
        for (uint32_t last = 0; last < stripLengths_.size(); ++last) {
            if (stripLengths_[last] < each)
                continue;
            for (uint32_t vertex = last + 1 - each; vertex <= last; ++vertex)
                batch_.corners.push_back(vertex);
            // Every second triangle of a strip is turned over, and keeps its leading vertex.
            if (each == 3 && stripLengths_[last] % 2 == 0)
                std::swap(batch_.corners.end()[-1], batch_.corners.end()[-2]);
            batch_.origins.push_back(
                primitives_->origins[(firstInvocation + last / state_.maxVertices) / state_.instances]);
        }
    }

    const Pass& pass_;
    const Code& code_;
    Consumer& next_;
    const dxil::GeometryState& state_;
    Layout inputs_;
    Layout outputs_;
    const Batch* primitives_ = nullptr;
    uint32_t earlierInvocations_ = 0;
    Batch batch_;
    std::vector<uint16_t> stripLengths_;  ///< with each vertex of the batch; 0 if it was not emitted
    PerWorker<Runner> runners_;
};

}  // namespace

Expected<std::unique_ptr<Consumer>> makeGeometryStage(const Pass& pass, scenario::StageCode geometry, Consumer& next) {
    constexpr uint32_t kMaxVertices = 1024;
    constexpr uint32_t kMaxInstances = 32;
    const dxil::GeometryState& state = geometry.entry->geometry;
    if (state.maxVertices > kMaxVertices || state.instances > kMaxInstances)
        return failure("{}: the geometry shader has {} vertices and {} instances, and D3D12 allows {} and {}",
                       geometry.shader->path, state.maxVertices, state.instances, kMaxVertices, kMaxInstances);
    DXLENS_ASSIGN(const Code* code, pass.launch.compile(geometry));
    return std::make_unique<GeometryStage>(pass, *code, next);
}

}  // namespace dxlens::cpu::graphics
