#include "core/measure/measure.h"

#include "core/chips/chips.h"
#include "core/chips/compile.h"
#include "core/dxil/debug_module.h"
#include "core/project/resolve.h"
#include "core/scenario/generate.h"
#include "core/support/parallel.h"

#include <algorithm>

namespace dxlens::measure {
namespace {

using Shaders = std::span<const dxil::ShaderPtr>;
using Sources = std::shared_ptr<const dxil::SourceMap>;

Sources sourcesFor(const dxil::Shader& shader, const Request& request) {
    if (!request.wantsSources)
        return std::make_shared<const dxil::SourceMap>();
    return std::make_shared<const dxil::SourceMap>(dxil::findSources(shader));
}

Expected<Side> sideOf(const dxil::ShaderPtr& shader, const Sources& sources) {
    DXLENS_ASSIGN(cost::ShaderCost code, cost::analyzeCost(*shader, *sources));
    cost::LineCosts lines = cost::costByLine(code, *sources);
    return Side{shader, std::move(code), sources, std::move(lines)};
}

Shaders shadersBefore(const Pipeline& pipeline) {
    return pipeline.earlier.empty() && !pipeline.patched.empty() ? pipeline.shaders : pipeline.earlier;
}

Expected<Measurement> measureCode(const Pipeline& pipeline, size_t index, const Request& request) {
    // IDs survive patches, so one map serves both.
    const Sources sources = sourcesFor(*pipeline.shaders[index], request);
    Measurement measured;
    DXLENS_ASSIGN(measured.after,
                  sideOf(pipeline.patched.empty() ? pipeline.shaders[index] : pipeline.patched[index], sources));
    if (const Shaders before = shadersBefore(pipeline); !before.empty() && before[index]) {
        DXLENS_ASSIGN(measured.before,
                      sideOf(before[index], pipeline.earlier.empty() ? sources : sourcesFor(*before[index], request)));
    }
    return measured;
}

chips::Executable totalFor(const std::vector<const chips::Executable*>& executables) {
    if (executables.empty())
        return {};
    chips::Executable total = **std::ranges::max_element(executables, {}, [](const chips::Executable* one) {
        return std::pair(-static_cast<int64_t>(one->occupancy.waves), one->figures.registers);
    });
    total.figures = chips::totalOf(executables);
    total.assembly.clear();
    return total;
}

/// The part of a compiled pipeline that belongs to one of its shaders.
GpuCost shareOf(const std::string& gpu, const chips::Compiled& whole, Shaders shaders, size_t index) {
    const dxil::Shader& shader = *shaders[index];
    GpuCost share{.gpu = gpu, .compiled = {whole.device, whole.driver, whole.chip, {}, whole.notes}};
    std::vector<const chips::Executable*> own = whole.of(shader.stage);
    if (shader.isLibrary() && shaders.size() > 1) {
        std::erase_if(own, [&](const auto* one) { return !one->entry.empty() && !shader.findEntry(one->entry); });
        if (llvm::any_of(own, [](const auto* one) { return one->entry.empty(); }))
            share.compiled.notes.emplace_back("Programs that the driver does not name count for every library.");
    }
    for (const chips::Executable* executable : own) {
        share.compiled.executables.push_back(*executable);
        if (executable->stages.size() > 1 && !shader.isLibrary())
            share.compiled.notes.push_back(
                text("The driver merges stages into '{}', so its figures cover them all.", executable->name));
    }
    share.total = totalFor(own);
    for (const dxil::ShaderPtr& other : shaders)
        if (other != shaders[index])
            share.neighbours.push_back(other->path);
    return share;
}

/// Adds the figures of one GPU to the measurements of a pipeline's shaders.
class GpuMeasurer {
public:
    using Wanted = std::vector<std::pair<size_t, Measurement*>>;

    GpuMeasurer(const Pipeline& pipeline, const Request& request, size_t gpu, const Wanted& wanted)
        : pipeline_(pipeline), request_(request), position_(gpu), gpu_(request.gpus[gpu]), wanted_(wanted) {}

    void run() const {
        const chips::Chip* chip = chips::findChip(gpu_);
        if (Error error = chip ? chips::requireDriver(*chip) : Error(Error::success()))
            return forEachSide(
                [problem = messageOf(std::move(error)), this](Side& side) { side.gpus[position_] = {gpu_, problem}; });
        Error error = compileWhole();
        if (!error)
            return;
        const std::string cause = messageOf(std::move(error));
        const bool wasAlone = pipeline_.shaders.size() == 1 && !pipeline_.scenario;
        forEachSide([&](Side& side) {
            // A lone shader is tried again only to tell which of its two sides fails.
            const bool isPatched = !pipeline_.patched.empty() && side.shader == pipeline_.patched.front();
            GpuCost& cost = side.gpus[position_];
            cost = wasAlone && (isPatched || shadersBefore(pipeline_).empty()) ? GpuCost{gpu_, cause}
                                                                               : compileAlone(side.shader);
            if (!wasAlone)
                cost.compiled.notes.push_back(text("It was compiled without its pipeline: {}.", cause));
        });
    }

private:
    void forEachSide(llvm::function_ref<void(Side&)> work) const {
        for (const auto& [index, measured] : wanted_) {
            work(measured->after);
            if (measured->before)
                work(*measured->before);
        }
    }

    Expected<chips::Compiled> compile(Shaders shaders, const std::string& passes,
                                      const scenario::Scenario* scenario) const {
        const chips::CompileRequest asked{.gpu = gpu_, .passes = passes, .wantsAssembly = request_.wantsAssembly};
        if (scenario)
            return chips::compileScenario(asked, *scenario, shaders);
        if (shaders.size() > 1 && !areNeighbours(shaders))
            return failure("the stages do not link; `dxlens check` says why");
        DXLENS_ASSIGN(const std::vector<patch::Step> steps, patch::parseStepsIfAny(passes));
        DXLENS_ASSIGN(const scenario::Scenario generated,
                      scenario::generateScenario(shaders, pipeline_.application, steps));
        return chips::compileScenario(asked, generated, shaders);
    }

    Error compileWhole() const {
        const Shaders before = shadersBefore(pipeline_);
        const bool hasBefore = llvm::any_of(wanted_, [](const auto& one) { return one.second->before.has_value(); });
        if (hasBefore && llvm::is_contained(before, nullptr))
            return failure("the earlier build lacks one of the stages");
        DXLENS_ASSIGN(const chips::Compiled now,
                      compile(pipeline_.shaders, pipeline_.passes, pipeline_.scenario.get()));
        chips::Compiled then;
        if (hasBefore) {
            DXLENS_ASSIGN(then, compile(before, "", pipeline_.scenario.get()));
        }
        for (const auto& [index, measured] : wanted_) {
            measured->after.gpus[position_] = shareOf(gpu_, now, pipeline_.shaders, index);
            if (measured->before)
                measured->before->gpus[position_] = shareOf(gpu_, then, before, index);
        }
        return Error::success();
    }

    GpuCost compileAlone(const dxil::ShaderPtr& shader) const {
        Expected<chips::Compiled> compiled = compile({&shader, 1}, "", nullptr);
        return compiled ? shareOf(gpu_, *compiled, {&shader, 1}, 0) : GpuCost{gpu_, messageOf(compiled.takeError())};
    }

    const Pipeline& pipeline_;
    const Request& request_;
    size_t position_;
    const std::string& gpu_;
    const Wanted& wanted_;
};

}  // namespace

bool areNeighbours(Shaders shaders) {
    const project::Resolved loose;
    return shaders.size() > 1 && loose.links(shaders) &&
           llvm::none_of(loose.judge(shaders, {}).findings, [](const auto& finding) {
               return finding.severity == Severity::Error && !finding.otherFile.empty();
           });
}

std::vector<Expected<Measurement>> measurePipeline(const Pipeline& pipeline, const Request& request,
                                                   std::optional<size_t> only) {
    std::vector<Expected<Measurement>> results;
    results.reserve(pipeline.shaders.size());  // `wanted` points into it
    GpuMeasurer::Wanted wanted;
    for (size_t index = 0; index < pipeline.shaders.size(); ++index) {
        if (only.value_or(index) != index)
            continue;
        Expected<Measurement>& measured = results.emplace_back(measureCode(pipeline, index, request));
        if (!measured)
            continue;
        measured->after.gpus.resize(request.gpus.size());
        if (measured->before)
            measured->before->gpus.resize(request.gpus.size());
        wanted.emplace_back(index, &*measured);
    }
    if (!wanted.empty())
        forEachInParallel(request.gpus.size(), [&](size_t gpu) { GpuMeasurer(pipeline, request, gpu, wanted).run(); });
    return results;
}

}  // namespace dxlens::measure
