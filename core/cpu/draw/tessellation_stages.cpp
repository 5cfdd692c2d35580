#include "core/cpu/draw/stage.h"
#include "core/cpu/draw/tessellator.h"
#include "core/cpu/numbers.h"

// The two phases of the hull shader, the tessellator and the domain shader.
namespace dxlens::cpu::graphics {
namespace {

using dxil::DxOp;
using dxil::OpRole;

/// Runs the hull shader, and holds what it made of one batch.
class Hull {
public:
    /// `controlPoints` is null in a pass-through hull shader.
    Hull(const Pass& pass, const Code* controlPoints, const Code& constants)
        : pass_(pass), controlPointCode_(controlPoints), constantCode_(constants),
          inputLayout_(constants.stage.entry->inputs()), pointLayout_(constants.stage.entry->outputs()),
          constantLayout_(constants.stage.entry->patchConstants()),
          edgeWords_(constantLayout_.wordsOf(dxil::SemanticKind::TessFactor)),
          insideWords_(constantLayout_.wordsOf(dxil::SemanticKind::InsideTessFactor)),
          controlPointRunners_(pass.launch), constantRunners_(pass.launch) {}

    const dxil::TessellationState& state() const { return constantCode_.stage.entry->tessellation; }
    const Records& constants() const { return constants_; }
    bool hasAllFactors() const {
        return edgeWords_.size() == edgeCount(state().domain) && insideWords_.size() == insideCount(state().domain);
    }

    Error run(const Batch& patches) {
        patches_ = &patches;
        constants_.reset(constantLayout_, patches.size(), pass_.keeping());
        if (controlPointCode_) {
            const uint32_t each = state().outputControlPoints;
            points_.reset(pointLayout_, size_t{patches.size()} * each, pass_.keeping());
            DXLENS_TRY(runPhase(*controlPointCode_, controlPointRunners_, each));
        }
        return runPhase(constantCode_, constantRunners_, 1);
    }

    /// Runs an instruction that reads an output control point of each lane's patch.
    void loadControlPoint(Wave& wave, const Call& call, const Layout& layout, const LaneRecords& patches) const {
        if (!controlPointCode_)
            return loadInput(wave, call, layout, patches);
        const uint32_t each = state().outputControlPoints;
        loadElement(wave, call, layout, points_,
                    chooseRecords(wave, call[OpRole::Vertex], each, "control point",
                                  [&](uint32_t lane, uint32_t point) { return patches[lane] * each + point; }));
    }

    Factors factorsOf(uint32_t patch) const {
        Factors factors;
        for (size_t edge = 0; edge < edgeWords_.size(); ++edge)
            factors.edges[edge] = asFloat(constants_[patch][edgeWords_[edge]]);
        for (size_t axis = 0; axis < insideWords_.size(); ++axis)
            factors.inside[axis] = asFloat(constants_[patch][insideWords_[axis]]);
        return factors;
    }

private:
    class Runner final : public Host {
    public:
        Runner(Hull& hull, Worker& worker, const Code& code) : hull_(hull), wave_(worker, code, *this) {}

        /// Each patch has `each` invocations.
        void run(uint32_t first, LaneMask lanes, uint32_t each) {
            for (const uint32_t lane : lanes) {
                points_[lane] = first + lane;
                patches_[lane] = points_[lane] / each;
                const Origin origin = hull_.patches_->origins[patches_[lane]];
                wave_.invocations[lane] = {{origin.id, points_[lane] % each, 0}, hull_.pass_.serialOf(origin.instance)};
            }
            wave_.start(lanes);
            wave_.run();
            if (wave_.isSanitized() && hasConstants())
                for (const uint32_t lane : lanes)
                    hull_.checkFactors(wave_.worker(), patches_[lane], wave_.invocations[lane]);
        }

        void call(Wave& wave, const Call& call) override {
            switch (call.op()) {
            case DxOp::LoadInput: return hull_.loadInput(wave, call, hull_.inputLayout_, patches_);
            case DxOp::LoadOutputControlPoint: return hull_.loadControlPoint(wave, call, hull_.pointLayout_, patches_);
            case DxOp::LoadPatchConstant:
                return loadElement(wave, call, hull_.constantLayout_, hull_.constants_, patches_);
            case DxOp::StorePatchConstant:
                return storeElement(wave, call, hull_.constantLayout_, hull_.constants_, patches_);
            case DxOp::StoreOutput:
                if (hasConstants())
                    return wave.fail("a patch-constant function cannot write a control point");
                return storeElement(wave, call, hull_.pointLayout_, hull_.points_, points_);
            case DxOp::PrimitiveID:
                return answer(wave, call, [&](uint32_t lane) { return wave.invocations[lane].at[0]; });
            case DxOp::OutputControlPointID:
                return answer(wave, call, [&](uint32_t lane) { return wave.invocations[lane].at[1]; });
            default: return runCommonCall(hull_.pass_, wave, call);
            }
        }

    private:
        bool hasConstants() const { return &wave_.code() == &hull_.constantCode_; }

        Hull& hull_;
        Wave wave_;
        LaneRecords patches_{};
        LaneRecords points_{};
    };

    Error runPhase(const Code& code, PerWorker<Runner>& runners, uint32_t each) {
        return forEachWave(pass_.launch, code, patches_->size() * each, patches_->progress,
                           [&](Worker& worker, uint32_t first, LaneMask lanes) {
                               runners.get(worker, *this, worker, code).run(first, lanes, each);
                           });
    }

    void loadInput(Wave& wave, const Call& call, const Layout& layout, const LaneRecords& patches) const {
        loadElement(
            wave, call, layout, patches_->vertices,
            chooseRecords(wave, call[OpRole::Vertex], patches_->cornersEach, "control point",
                          [&](uint32_t lane, uint32_t point) { return patches_->corner(patches[lane], point); }));
    }

    /// A patch that is culled on purpose needs no other factor.
    void checkFactors(Worker& worker, uint32_t patch, const Invocation& invocation) const {
        Mark mark = 0;
        for (const uint32_t word : edgeWords_) {
            if (constants_.mark(patch, word) == 0 && cullsPatch(asFloat(constants_[patch][word])))
                return;
            mark = either(mark, constants_.mark(patch, word));
        }
        for (const uint32_t word : insideWords_)
            mark = either(mark, constants_.mark(patch, word));
        reportOutput(worker, mark, constantCode_, invocation);
    }

    const Pass& pass_;
    const Code* controlPointCode_;
    const Code& constantCode_;
    Layout inputLayout_;
    Layout pointLayout_;
    Layout constantLayout_;
    std::vector<uint32_t> edgeWords_;
    std::vector<uint32_t> insideWords_;
    const Batch* patches_ = nullptr;
    Records points_;
    Records constants_;
    PerWorker<Runner> controlPointRunners_;
    PerWorker<Runner> constantRunners_;
};

class TessellationStages final : public Consumer {
public:
    TessellationStages(const Pass& pass, std::unique_ptr<Hull> hull, const Code& domain, Consumer& next)
        : pass_(pass), hull_(std::move(hull)), code_(domain), next_(next), inputs_(domain.stage.entry->inputs()),
          constants_(domain.stage.entry->patchConstants()), outputs_(domain.stage.entry->outputs()),
          runners_(pass.launch) {
        batch_.cornersEach = cornerCount(hull_->state());
    }

    Error take(const Batch& patches) override {
        DXLENS_TRY(hull_->run(patches));
        for (uint32_t first = 0, end = 0; first < patches.size(); first = end) {
            batch_.clearPrimitives();
            points_.clear();
            patchOfPoint_.clear();
            for (; end < patches.size() && points_.size() < kBatchVertices; ++end) {
                tessellate(hull_->state(), hull_->factorsOf(end), points_, batch_.corners);
                patchOfPoint_.resize(points_.size(), end);
                batch_.origins.resize(batch_.corners.size() / batch_.cornersEach, patches.origins[end]);
            }
            batch_.vertices.reset(outputs_, points_.size(), pass_.keeping());
            batch_.progress = patches.progress.part(first, end, patches.size());
            DXLENS_TRY(forEachWave(pass_.launch, code_, static_cast<uint32_t>(points_.size()), batch_.progress,
                                   [&](Worker& worker, uint32_t point, LaneMask lanes) {
                                       runners_.get(worker, *this, worker).run(patches, point, lanes);
                                   }));
            DXLENS_TRY(next_.take(batch_));
        }
        return Error::success();
    }

private:
    class Runner final : public Host {
    public:
        Runner(TessellationStages& stage, Worker& worker) : stage_(stage), wave_(worker, stage.code_, *this) {}

        void run(const Batch& patches, uint32_t first, LaneMask lanes) {
            for (const uint32_t lane : lanes) {
                points_[lane] = first + lane;
                patches_[lane] = stage_.patchOfPoint_[first + lane];
                const Origin origin = patches.origins[patches_[lane]];
                const DomainPoint point = stage_.points_[first + lane];
                wave_.invocations[lane] = {{origin.id, bitsOf(point.u), bitsOf(point.v)},
                                           stage_.pass_.serialOf(origin.instance)};
            }
            wave_.start(lanes);
            wave_.run();
        }

        void call(Wave& wave, const Call& call) override {
            switch (call.op()) {
            case DxOp::LoadInput:
            case DxOp::LoadOutputControlPoint:
                return stage_.hull_->loadControlPoint(wave, call, stage_.inputs_, patches_);
            case DxOp::LoadPatchConstant:
                return loadElement(wave, call, stage_.constants_, stage_.hull_->constants(), patches_);
            case DxOp::StoreOutput:
                return storeForNext(stage_.next_, wave, call, stage_.outputs_, stage_.batch_.vertices, points_);
            case DxOp::PrimitiveID:
                return answer(wave, call, [&](uint32_t lane) { return wave.invocations[lane].at[0]; });
            case DxOp::DomainLocation: {
                const Operand& component = call[OpRole::Component];
                return answer(wave, call,
                              [&](uint32_t lane) { return bitsOf(location(lane, wave.word(component, lane))); });
            }
            default: return runCommonCall(stage_.pass_, wave, call);
            }
        }

    private:
        float location(uint32_t lane, uint32_t component) const {
            const DomainPoint point = stage_.points_[points_[lane]];
            if (component < 2)
                return component == 0 ? point.u : point.v;
            return stage_.hull_->state().domain == dxil::TessDomain::Triangle ? 1 - point.u - point.v : 0;
        }

        TessellationStages& stage_;
        Wave wave_;
        LaneRecords patches_{};
        LaneRecords points_{};
    };

    const Pass& pass_;
    std::unique_ptr<Hull> hull_;
    const Code& code_;
    Consumer& next_;
    Layout inputs_;
    Layout constants_;
    Layout outputs_;
    std::vector<DomainPoint> points_;
    std::vector<uint32_t> patchOfPoint_;
    Batch batch_;
    PerWorker<Runner> runners_;
};

}  // namespace

Expected<std::unique_ptr<Consumer>> makeTessellationStages(const Pass& pass, scenario::StageCode hull,
                                                           scenario::StageCode domain, Consumer& next) {
    const dxil::TessellationState& state = hull.entry->tessellation;
    if (!state.patchConstantFunction)
        return failure("{}: the hull shader has no patch-constant function", hull.shader->path);
    const Code* controlPoints = nullptr;
    if (hull.entry->function) {
        DXLENS_ASSIGN(controlPoints, pass.launch.compile(hull));
    }
    DXLENS_ASSIGN(const Code* constants, pass.launch.compile(hull, {.function = state.patchConstantFunction}));
    auto phases = std::make_unique<Hull>(pass, controlPoints, *constants);
    if (!phases->hasAllFactors())
        return failure("{}: the hull shader's tessellation factors do not fit its {} domain; run `dxlens check` on it",
                       hull.shader->path, dxil::nameOf(state.domain));
    DXLENS_ASSIGN(const Code* code, pass.launch.compile(domain));
    return std::make_unique<TessellationStages>(pass, std::move(phases), *code, next);
}

}  // namespace dxlens::cpu::graphics
