#include "ui/views/viewid/model.h"

#include "core/pipeline/check.h"
#include "core/viewid/conservative.h"
#include "core/viewid/names.h"

#include <deque>
#include <llvm/ADT/STLExtras.h>

namespace dxlens::ui {
namespace {

using viewid::Mode;
using viewid::State;

State stateOf(const dxil::Shader& shader, AnalysisKind analysis) {
    if (analysis == AnalysisKind::Conservative || !viewid::canAnalyze(shader))
        return viewid::conservativeMap(shader, shader.entry());
    return viewid::computeState(shader, shader.entry(), analysis == AnalysisKind::Sound ? Mode::Sound : Mode::Dxc);
}

void addStorage(ViewIdModel& model, const Scene& scene, bool isLinked) {
    std::deque<State> others;
    std::vector<viewid::StageState> stages;
    std::vector<const dxil::Shader*> shaders;
    size_t active = 0;
    for (const auto [index, shader] : llvm::enumerate(scene.shaders())) {
        if (index == scene.active) {
            active = stages.size();
            stages.push_back({scene.entry(), &model.state});
        } else if (isLinked && viewid::hasState(*shader)) {
            stages.push_back({&shader->entry(), &others.emplace_back(stateOf(*shader, model.analysis))});
        } else {
            continue;
        }
        shaders.push_back(shader.get());
    }
    viewid::Instancing instancing =
        viewid::propagateViews(stages, pipeline::rasterizedStreamOf(shaders, *scene.checkSettings));
    model.effectiveMasks = std::move(instancing.effectiveMasks[active]);
    for (viewid::Storage& storage : instancing.storage) {
        // What a stage hands on is measured as the next one's inputs. A geometry shader has figures of its own.
        const bool isHandedOn =
            storage.stage == active + 1 && storage.isInput && model.state.stage != dxil::Stage::Geometry;
        const bool isMeshBefore = storage.stage + 1 == active && storage.limit == viewid::Storage::Limit::MeshBytes;
        if (storage.stage == active || isHandedOn || isMeshBefore)
            model.cards.push_back({viewid::titleOf(storage, stages[storage.stage].entry->stage), std::move(storage)});
    }
}

std::string sentenceFor(const ViewIdModel& model, const dxil::EntryPoint& entry) {
    size_t total = 0;
    size_t perView = 0;
    for (const auto [set, mask] : llvm::zip(model.state.outputs, model.effectiveMasks)) {
        perView += mask.count();
        for (const dxil::SignatureElement& element : entry.signature(set.signature))
            total += element.stream == set.stream ? viewid::scalarsOf(element).count() : 0;
    }
    std::string sentence = perView == 0 ? "No output is marked as differing between views"
                                        : text("{} of {} {} between views", perView, counted(total, "output scalar"),
                                               perView == 1 ? "differs" : "differ");
    uint32_t views = 1;
    while (views < viewid::kMaxViews &&
           llvm::all_of(model.cards, [&](const StorageCard& card) { return card.storage.fits(views + 1); }))
        ++views;
    if (views < viewid::kMaxViews)
        sentence += text("; only {} {}", counted(views, "view"), views == 1 ? "fits" : "fit");
    else if (perView > 0 && !model.cards.empty())
        sentence += "; all 4 views fit";
    if (const size_t missed = model.code ? cellsBeyond(model.code->sound.state(), model.code->dxc.state()).size() : 0)
        sentence += text("; DXC misses {}", counted(missed, "dependency", "dependencies"));
    return sentence + '.';
}

}  // namespace

Expected<ViewIdModel> buildViewIdModel(const Scene& scene, const ViewIdOptions& options) {
    const dxil::Shader& shader = scene.shader();
    const dxil::EntryPoint& entry = *scene.entry();
    DXLENS_TRY(within(shader.path, requireKnownCode(shader, "analysed for dependencies")));
    ViewIdModel model{.analysis = AnalysisKind::Conservative};
    if (viewid::canAnalyze(shader)) {
        model.analysis = options.analysis;
        model.code = CodeAnalyses{{shader, entry, Mode::Dxc},
                                  {shader, entry, Mode::Sound},
                                  ir::Printer(shader.module),
                                  dxil::mapSources(scene.original())};
    }
    model.state = model.analysis == AnalysisKind::Conservative ? viewid::conservativeMap(shader, entry)
                  : model.analysis == AnalysisKind::Sound      ? model.code->sound.state()
                                                               : model.code->dxc.state();
    const bool isLinked = scene.resolved->links(scene.shaders());
    addStorage(model, scene, isLinked);
    model.sentence = sentenceFor(model, entry);
    if (!isLinked)
        model.sentence += " This is the shader alone: its pipeline has a bad file, or stages that cannot be linked.";
    return model;
}

}  // namespace dxlens::ui
