#include "core/cpu/draw/stage.h"

#include <cstring>
#include <numeric>

// The input assembler and the vertex shader.
namespace dxlens::cpu::graphics {
namespace {

using dxil::DxOp;

/// Which of a primitive's vertices the next stage gets. Only a geometry shader sees the adjacent ones.
std::vector<uint32_t> cornersFor(const scenario::Draw& work, const Consumer& next) {
    if (next.isRasterizer() && work.topology == scenario::Topology::LinesAdjacent)
        return {1, 2};
    if (next.isRasterizer() && work.topology == scenario::Topology::TrianglesAdjacent)
        return {0, 2, 4};
    std::vector<uint32_t> corners(work.verticesPerPrimitive());
    std::iota(corners.begin(), corners.end(), 0U);
    return corners;
}

class VertexStage final : public Source {
public:
    VertexStage(const Pass& pass, const Code& code, Consumer& next)
        : pass_(pass), code_(code), next_(next), inputs_(code.stage.entry->inputs()),
          outputs_(code.stage.entry->outputs()), vertexId_(inputs_.find(dxil::SemanticKind::VertexID)),
          instanceId_(inputs_.find(dxil::SemanticKind::InstanceID)), verticesEach_(pass.work.verticesPerPrimitive()),
          runners_(pass.launch) {}

    Error run(Progress progress) override {
        const uint32_t inInstance = pass_.launch.program().vertices.count / verticesEach_;
        const uint64_t count = uint64_t{inInstance} * pass_.work.instances;
        for (uint64_t first = 0, end = 0; first < count; first = end) {
            end = std::min(count, first + kBatchVertices / verticesEach_);
            assemble(first, end, inInstance);
            batch_.progress = progress.part(first, end, count);
            DXLENS_TRY(forEachWave(pass_.launch, code_, batch_.size() * verticesEach_, batch_.progress,
                                   [&](Worker& worker, uint32_t vertex, LaneMask lanes) {
                                       runners_.get(worker, *this, worker).run(vertex, lanes);
                                   }));
            DXLENS_TRY(next_.take(batch_));
        }
        return Error::success();
    }

private:
    class Runner final : public Host {
    public:
        Runner(VertexStage& stage, Worker& worker) : stage_(stage), wave_(worker, stage.code_, *this) {
            fetched_.reset(stage.inputs_, wave_.laneCount(), {});
            std::iota(ownLane_.begin(), ownLane_.end(), 0U);
        }

        void run(uint32_t first, LaneMask lanes) {
            const std::vector<uint32_t>& indices = stage_.pass_.launch.program().vertices.indices;
            for (const uint32_t lane : lanes) {
                vertices_[lane] = first + lane;
                const Origin origin = stage_.batch_.origins[vertices_[lane] / stage_.verticesEach_];
                const uint32_t corner = origin.id * stage_.verticesEach_ + vertices_[lane] % stage_.verticesEach_;
                const uint32_t vertex = indices.empty() ? corner : indices[corner];
                stage_.fetch(vertex, origin.instance, fetched_[lane]);
                wave_.invocations[lane] = {{vertex, origin.instance, 0}, stage_.pass_.view};
            }
            wave_.start(lanes);
            wave_.run();
        }

        void call(Wave& wave, const Call& call) override {
            switch (call.op()) {
            case DxOp::LoadInput: return loadElement(wave, call, stage_.inputs_, fetched_, ownLane_);
            case DxOp::StoreOutput:
                return storeForNext(stage_.next_, wave, call, stage_.outputs_, stage_.batch_.vertices, vertices_);
            case DxOp::StartVertexLocation:
            case DxOp::StartInstanceLocation: return wave.fill(call.result.row, 0);
            default: return runCommonCall(stage_.pass_, wave, call);
            }
        }

    private:
        VertexStage& stage_;
        Wave wave_;
        Records fetched_;
        LaneRecords ownLane_{};
        LaneRecords vertices_{};
    };

    /// The primitives are counted through all instances.
    void assemble(uint64_t first, uint64_t end, uint32_t inInstance) {
        const std::vector<uint32_t> corners = cornersFor(pass_.work, next_);
        batch_.clearPrimitives();
        batch_.cornersEach = static_cast<uint32_t>(corners.size());
        for (uint64_t primitive = first; primitive < end; ++primitive) {
            for (const uint32_t corner : corners)
                batch_.corners.push_back(batch_.size() * verticesEach_ + corner);
            batch_.origins.push_back(
                {static_cast<uint32_t>(primitive / inInstance), static_cast<uint32_t>(primitive % inInstance)});
        }
        batch_.vertices.reset(outputs_, size_t{batch_.size()} * verticesEach_, pass_.keeping());
    }

    void fetch(uint32_t vertex, uint32_t instance, uint32_t* words) const {
        constexpr size_t kRowBytes = dxil::kSignatureColumns * sizeof(uint32_t);
        for (const scenario::VertexData::Stream& stream : pass_.launch.program().vertices.streams) {
            // A patch may have removed the input.
            if (stream.location * dxil::kSignatureColumns < inputs_.registerWords())
                std::memcpy(words + stream.location * dxil::kSignatureColumns,
                            stream.values.bytes.data() + (stream.isPerInstance ? instance : vertex) * kRowBytes,
                            kRowBytes);
        }
        if (vertexId_)
            words[*vertexId_] = vertex;
        if (instanceId_)
            words[*instanceId_] = instance;
    }

    const Pass& pass_;
    const Code& code_;
    Consumer& next_;
    Layout inputs_;
    Layout outputs_;
    std::optional<uint32_t> vertexId_;
    std::optional<uint32_t> instanceId_;
    uint32_t verticesEach_;
    Batch batch_;
    PerWorker<Runner> runners_;
};

}  // namespace

Expected<std::unique_ptr<Source>> makeVertexStage(const Pass& pass, scenario::StageCode vertex, Consumer& next) {
    DXLENS_ASSIGN(const Code* code, pass.launch.compile(vertex));
    return std::make_unique<VertexStage>(pass, *code, next);
}

}  // namespace dxlens::cpu::graphics
