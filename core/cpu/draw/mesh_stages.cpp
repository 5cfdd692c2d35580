#include "core/cpu/draw/amplification.h"
#include "core/cpu/group.h"

#include <algorithm>

// The mesh shader, and the loop that feeds it from the amplification shader.
namespace dxlens::cpu::graphics {
namespace {

using dxil::DxOp;
using dxil::OpRole;

constexpr uint32_t kMaxMeshOutputs = 256;
constexpr uint32_t kMaxPayloadBytes = 16384;
constexpr uint32_t kLaunchesAtOnce = 256;

class MeshStages final : public Source {
public:
    MeshStages(const Pass& pass, const Code* amplification, const Code& mesh, Consumer& next)
        : pass_(pass), code_(mesh), next_(next), state_(mesh.stage.entry->mesh),
          vertexLayout_(mesh.stage.entry->outputs()), primitiveLayout_(mesh.stage.entry->patchConstants()),
          positionWords_(vertexLayout_.wordsOf(dxil::SemanticKind::Position)),
          cullWord_(primitiveLayout_.find(dxil::SemanticKind::CullPrimitive)), runners_(pass.launch) {
        if (amplification)
            amplification_.emplace(pass, *amplification);
        batch_.cornersEach = state_.topology == dxil::MeshTopology::Line ? 2 : 3;
    }

    Error run(Progress progress) override {
        const MeshLaunch blank(code_.stage.entry->payloadBytes, pass_.hasMarks());
        std::vector<MeshLaunch> launches(1, blank);
        if (!amplification_) {
            launches[0].groups = *pass_.work.groups;
            return runLaunches(launches, progress);
        }
        const uint64_t count = groupCount(*pass_.work.groups);
        for (uint64_t first = 0, end = 0; first < count; first = end) {
            end = std::min(count, first + kLaunchesAtOnce);
            const Progress part = progress.part(first, end, count);
            launches.assign(end - first, blank);
            pass_.launch.setProgressSpan(part.from, part.from);
            DXLENS_TRY(amplification_->run(first, launches));
            DXLENS_TRY(runLaunches(launches, part));
        }
        return Error::success();
    }

private:
    /// One group of the mesh shader. Its records in the batch follow from its position among the others.
    struct Meshlet {
        MeshLaunch* launch = nullptr;
        scenario::Extent id{};
        uint32_t serial = 0;
        std::vector<uint32_t> corners;
        std::vector<Origin> origins;
    };

    class Runner final : public Host {
    public:
        Runner(MeshStages& stage, Worker& worker)
            : stage_(stage), worker_(worker), group_(worker, stage.code_, *this, stage.code_.stage.entry->threads) {}

        void run(uint32_t position) {
            meshlet_ = &stage_.meshlets_[position];
            firstVertex_ = position * stage_.state_.maxVertices;
            firstPrimitive_ = position * stage_.state_.maxPrimitives;
            counting_.reset();
            vertexCount_ = 0;
            primitives_.clear();
            group_.run(meshlet_->id, meshlet_->serial);
            for (uint32_t index = 0; index < primitives_.size(); ++index) {
                if (isCulled(index) || !isComplete(index))
                    continue;
                for (uint32_t corner = 0; corner < stage_.batch_.cornersEach; ++corner)
                    meshlet_->corners.push_back(firstVertex_ + primitives_[index].corners[corner]);
                meshlet_->origins.push_back({0, firstPrimitive_ + index});
            }
        }

        void call(Wave& wave, const Call& call) override {
            switch (call.op()) {
            case DxOp::SetMeshOutputCounts: return setCounts(wave, call);
            case DxOp::EmitIndices: return setIndices(wave, call);
            case DxOp::GetMeshPayload: return pointToPayload(wave, call);
            case DxOp::StoreVertexOutput:
                return storeForNext(stage_.next_, wave, call, stage_.vertexLayout_, stage_.batch_.vertices,
                                    chooseRecords(wave, call[OpRole::Vertex], vertexCount_, "vertex",
                                                  [&](uint32_t, uint32_t vertex) { return firstVertex_ + vertex; }));
            case DxOp::StorePrimitiveOutput:
                return storeForNext(stage_.next_, wave, call, stage_.primitiveLayout_, stage_.batch_.attributes,
                                    choosePrimitives(wave, call[OpRole::Vertex], firstPrimitive_));
            default: return runCommonCall(stage_.pass_, wave, call);
            }
        }

    private:
        /// Who ran an instruction whose fault shows only when the group has ended.
        struct Writer {
            uint32_t site = 0;
            Invocation invocation;
        };
        struct Primitive {
            std::array<uint32_t, 3> corners{};
            std::optional<Writer> writer;
        };

        LaneRecords choosePrimitives(Wave& wave, const Operand& index, uint32_t first) const {
            return chooseRecords(wave, index, static_cast<uint32_t>(primitives_.size()), "primitive",
                                 [&](uint32_t, uint32_t primitive) { return first + primitive; });
        }

        /// The first thread to get here speaks for the group.
        void setCounts(Wave& wave, const Call& call) {
            if (counting_)
                return;
            const uint32_t lane = wave.active().first();
            counting_ = Writer{wave.siteNumber(), wave.invocations[lane]};
            const auto countOf = [&](size_t position, uint32_t most, std::string_view what) {
                const Operand& operand = call[call.info->positionOf(OpRole::Counts) + position];
                const uint32_t count = wave.word(operand, lane);
                worker_.report(wave.placed(wave.mark(operand, lane), lane), Sink::Output, wave.code(),
                               counting_->invocation);
                if (count > most)
                    wave.raise(run::FaultKind::OutOfBounds, lane, [&] {
                        return text("SetMeshOutputCounts asks for {} {}, and the shader declares {}.", count, what,
                                    most);
                    });
                return std::min(count, most);
            };
            vertexCount_ = countOf(0, stage_.state_.maxVertices, "vertices");
            primitives_.resize(countOf(1, stage_.state_.maxPrimitives, "primitives"));
        }

        void setIndices(Wave& wave, const Call& call) {
            const LaneRecords which = choosePrimitives(wave, call[OpRole::Primitive], 0);
            for (uint32_t corner = 0; corner < stage_.batch_.cornersEach; ++corner) {
                const Operand& vertex = call[call.info->positionOf(OpRole::Corners) + corner];
                wave.check(vertex, Sink::Address);
                for (const uint32_t lane : wave.active()) {
                    if (which[lane] != kNoRecord) {
                        primitives_[which[lane]].corners[corner] = wave.word(vertex, lane);
                        primitives_[which[lane]].writer = Writer{wave.siteNumber(), wave.invocations[lane]};
                    }
                }
            }
        }

        void pointToPayload(Wave& wave, const Call& call) const {
            MeshLaunch& launch = *meshlet_->launch;
            const uint32_t region =
                wave.addRegion({.bytes = launch.payload.data(),
                                .size = static_cast<uint32_t>(launch.payload.size()),
                                .marks = launch.payloadMarks.empty() ? nullptr : launch.payloadMarks.data(),
                                .isReadOnly = true,
                                .name = "the payload"});
            for (const uint32_t lane : wave.active())
                wave.setPointer(call.result, lane, region);
        }

        bool isCulled(uint32_t index) const {
            return stage_.cullWord_ && stage_.batch_.attributes[firstPrimitive_ + index][*stage_.cullWord_] != 0;
        }

        /// One that is not is a fault, and is left out.
        bool isComplete(uint32_t index) const {
            const Primitive& primitive = primitives_[index];
            const auto refuse = [&](run::FaultKind kind, llvm::function_ref<std::string()> message) {
                const Writer& writer = primitive.writer ? *primitive.writer : *counting_;
                worker_.raise(kind, writer.site, writer.invocation, message);
                return false;
            };
            if (!primitive.writer)
                return refuse(run::FaultKind::Uninitialized,
                              [&] { return text("Primitive {} is counted, and nothing writes its indices.", index); });
            for (const uint32_t vertex : std::span(primitive.corners).first(stage_.batch_.cornersEach)) {
                if (vertex >= vertexCount_)
                    return refuse(run::FaultKind::OutOfBounds, [&] {
                        return text("Primitive {} names vertex {}, and SetMeshOutputCounts asked for {}.", index,
                                    vertex, vertexCount_);
                    });
                // It is drawn all the same, as in a run without the sanitizer.
                if (lacksPosition(vertex))
                    refuse(run::FaultKind::Uninitialized, [&] {
                        return text("Primitive {} names vertex {}, whose position nothing writes.", index, vertex);
                    });
            }
            return true;
        }

        bool lacksPosition(uint32_t vertex) const {
            return stage_.pass_.hasMarks() && std::ranges::any_of(stage_.positionWords_, [&](uint32_t word) {
                       return stage_.batch_.vertices.mark(firstVertex_ + vertex, word) == kNeverWritten;
                   });
        }

        MeshStages& stage_;
        Worker& worker_;
        Group group_;
        Meshlet* meshlet_ = nullptr;
        uint32_t firstVertex_ = 0;
        uint32_t firstPrimitive_ = 0;
        std::optional<Writer> counting_;
        uint32_t vertexCount_ = 0;
        std::vector<Primitive> primitives_;
    };

    Error runLaunches(std::span<MeshLaunch> launches, Progress progress) {
        const uint32_t inBatch = kBatchVertices / std::max({state_.maxVertices, state_.maxPrimitives, 1U});
        uint64_t count = 0;
        for (const MeshLaunch& launch : launches)
            count += groupCount(launch.groups);
        uint64_t listed = 0;
        for (MeshLaunch& launch : launches) {
            for (uint64_t group = 0; group < groupCount(launch.groups); ++group) {
                meshlets_.push_back({&launch, groupAt(group, launch.groups), launchesRun_, {}, {}});
                if (++listed == count || meshlets_.size() == inBatch)
                    DXLENS_TRY(runMeshlets(progress.part(listed - meshlets_.size(), listed, count)));
            }
            ++launchesRun_;
        }
        return Error::success();
    }

    Error runMeshlets(Progress progress) {
        batch_.vertices.reset(vertexLayout_, meshlets_.size() * state_.maxVertices, pass_.keeping());
        batch_.attributes.reset(primitiveLayout_, meshlets_.size() * state_.maxPrimitives, pass_.keeping());
        batch_.progress = progress;
        pass_.launch.setProgressSpan(progress.from, progress.from);
        DXLENS_TRY(pass_.launch.forEach(meshlets_.size(), [&](Worker& worker, uint64_t position) {
            runners_.get(worker, *this, worker).run(static_cast<uint32_t>(position));
        }));
        batch_.clearPrimitives();
        for (const Meshlet& meshlet : meshlets_) {
            batch_.corners.insert(batch_.corners.end(), meshlet.corners.begin(), meshlet.corners.end());
            batch_.origins.insert(batch_.origins.end(), meshlet.origins.begin(), meshlet.origins.end());
        }
        meshlets_.clear();
        return next_.take(batch_);
    }

    const Pass& pass_;
    const Code& code_;
    Consumer& next_;
    const dxil::MeshState& state_;
    Layout vertexLayout_;
    Layout primitiveLayout_;
    std::vector<uint32_t> positionWords_;
    std::optional<uint32_t> cullWord_;
    std::optional<AmplificationStage> amplification_;
    uint32_t launchesRun_ = 0;
    std::vector<Meshlet> meshlets_;
    Batch batch_;
    PerWorker<Runner> runners_;
};

}  // namespace

Expected<std::unique_ptr<Source>> makeMeshStages(const Pass& pass, scenario::StageCode amplification,
                                                 scenario::StageCode mesh, Consumer& next) {
    const dxil::MeshState& state = mesh.entry->mesh;
    if (std::max(state.maxVertices, state.maxPrimitives) > kMaxMeshOutputs ||
        mesh.entry->payloadBytes > kMaxPayloadBytes)
        return failure("{}: D3D12 allows a mesh shader {} vertices, as many primitives and a payload of {} bytes",
                       mesh.shader->path, kMaxMeshOutputs, kMaxPayloadBytes);
    const Code* first = nullptr;
    if (amplification.entry) {
        DXLENS_ASSIGN(first, pass.launch.compile(amplification));
    }
    DXLENS_ASSIGN(const Code* code, pass.launch.compile(mesh));
    return std::make_unique<MeshStages>(pass, first, *code, next);
}

}  // namespace dxlens::cpu::graphics
