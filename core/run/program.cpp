#include "core/run/program.h"

#include "core/dxil/stages.h"
#include "core/input/input.h"
#include "core/patch/finish.h"
#include "core/patch/passes/records/patch_records.h"
#include "core/project/resolve.h"
#include "core/run/host.h"
#include "core/scenario/checks.h"
#include "core/scenario/graphs.h"
#include "core/scenario/stand_ins/stand_ins.h"

#include "core/run/data_files.h"
#include <algorithm>

namespace dxlens::run {
namespace {

Error addStandIns(Program& program, std::vector<dxil::Shader> standIns, bool needsContainers) {
    std::vector<std::string> names;
    for (dxil::Shader& standIn : standIns) {
        if (needsContainers)
            DXLENS_TRY(within(standIn.path, patch::finish(standIn).takeError()));
        names.emplace_back(dxil::nameOf(standIn.entry().stage));
        program.shaders.push_back(std::make_shared<const dxil::Shader>(std::move(standIn)));
    }
    if (!names.empty())
        program.notes.push_back(
            text("The {} {}.", listed(names), names.size() == 1 ? "shader is a stand-in" : "shaders are stand-ins"));
    return Error::success();
}

Error checkStage(Program& program, scenario::StageCode stage) {
    if (std::ranges::count(stage.shader->entries, stage.entry->stage, &dxil::EntryPoint::stage) > 1)
        program.notes.push_back(
            text("Of the library's {} shaders, {} runs.", dxil::nameOf(stage.entry->stage), stage.entry->name));
    return checkBindings(program.scenario, stage);
}

Error prepareDraw(Program& program, const scenario::Draw& draw, bool willPatch) {
    DXLENS_ASSIGN(std::vector<dxil::Shader> standIns, scenario::makeStandIns(program.shaders, draw.controlPoints));
    DXLENS_TRY(addStandIns(program, std::move(standIns), willPatch));
    DXLENS_ASSIGN(const std::vector<scenario::StageCode> stages, scenario::graphicsStages(program.shaders));
    DXLENS_TRY(checkDraw(draw, stages));
    for (const scenario::StageCode stage : stages)
        DXLENS_TRY(checkStage(program, stage));
    if (!draw.groups) {
        DXLENS_ASSIGN(program.vertices, vertexDataOf(draw, stages.front().entry->inputs()));
    }
    const dxil::EntryPoint& last = *stages[stages.size() - 2].entry;
    if (!dxil::writesPosition(last))
        program.notes.push_back(
            text("The {} shader has no SV_Position, so nothing is drawn.", dxil::nameOf(last.stage)));
    return Error::success();
}

Error check(Program& program, bool willPatch) {
    const scenario::Scenario& scenario = program.scenario;
    if (const auto* draw = std::get_if<scenario::Draw>(&scenario.work))
        return prepareDraw(program, *draw, willPatch);
    if (std::holds_alternative<scenario::Dispatch>(scenario.work)) {
        DXLENS_ASSIGN(const scenario::StageCode stage, scenario::computeStage(program.shaders));
        return checkStage(program, stage);
    }
    if (const auto* work = std::get_if<scenario::GraphLaunch>(&scenario.work))
        return checkGraphLaunch(scenario, *work, program.shaders);
    if (!scenario::findStage(program.shaders, dxil::Stage::RayGeneration))
        DXLENS_TRY(addStandIns(program, {scenario::makeRayGenerationStandIn(program.shaders)}, willPatch));
    DXLENS_ASSIGN(const auto state, raytracing::buildStateObject(program.shaders, scenario.application));
    DXLENS_ASSIGN(program.tables, checkTrace(scenario, state, program.notes));
    return Error::success();
}

Error applyPatches(Program& program, std::span<const patch::Step> steps) {
    DXLENS_ASSIGN(const patch::Result result,
                  patch::applyPatches(program.shaders, steps,
                                      {.records = {.application = program.scenario.application}, .validator = ""}));
    const std::vector<dxil::ShaderPtr> originals = program.shaders;
    for (size_t index = 0; index < result.shaders.size(); ++index) {
        const dxil::Shader& patched = *result.shaders[index];
        DXLENS_ASSIGN(const input::InputFile file, input::loadBytes(patched.path, patched.container.bytes));
        program.shaders[index] = file.shaders.front();
    }
    program.edits = placesOf(result, originals, program.shaders);
    for (const patch::EditLog& log : result.logs) {
        if (log.edits.empty() && log.pass != "none")
            program.notes.push_back(text("{} changed no shader.", log.pass));
        else if (!log.summary.empty())
            program.notes.push_back(text("{}: {}", log.pass, log.summary));
        if (const std::optional<patch::BufferPlan> plan = patch::recordedPlan(log))
            DXLENS_TRY(supplyUrbBuffer(program, *plan));
    }
    program.recordsHoldArguments = std::ranges::count(steps, "records", &patch::Step::pass) == 0;
    return Error::success();
}

}  // namespace

std::vector<std::vector<uint32_t>> UrbBuffer::hullEntries(Bytes contents) const {
    std::vector<std::vector<uint32_t>> entries;
    for (uint64_t region = 0; region < uint64_t{size.views} * size.instances; ++region) {
        for (uint32_t patch = 0; patch < size.patchCount; ++patch) {
            ByteReader reader(contents,
                              plan.hullEntryOffset(size, region / size.instances, region % size.instances, patch));
            std::ranges::generate(entries.emplace_back(plan.hullUsedBytes / 4), [&] { return reader.u32(); });
        }
    }
    return entries;
}

void Program::addResources(std::vector<Output> outputs, RunResult& result) const {
    for (const auto& [place, view] : scenario.bindings) {
        // The heap views of the record patch span the heap, whatever its entries are for.
        if (place.resourceClass != dxil::ResourceClass::Uav || place.space > patch::kTableSpace)
            continue;
        const auto output = std::ranges::lower_bound(outputs, view.resource, {}, &Output::name);
        if (output != outputs.end() && output->name == view.resource)
            output->isWritten = true;
    }
    for (Output& output : outputs) {
        if (urb && output.name == urb->resource)
            result.urbEntries = urb->hullEntries(output.values.bytes);
        if (!addedResources.contains(output.name))
            result.outputs.push_back(std::move(output));
    }
    result.notes = notes;
}

Expected<std::vector<dxil::ShaderPtr>> loadShaders(const scenario::Scenario& scenario) {
    return project::resolve({.files = scenario.shaders}).shaderOfEachFile();
}

Error requireCompiled(std::span<const dxil::ShaderPtr> shaders) {
    for (const dxil::ShaderPtr& shader : shaders)
        if (shader->form != dxil::Form::Bitcode)
            return failure("only compiled DXIL can run, and the {} shader is in another form",
                           dxil::nameOf(shader->stage));
    return Error::success();
}

Expected<Program> prepare(scenario::Scenario scenario, std::vector<dxil::ShaderPtr> shaders,
                          std::span<const patch::Step> steps) {
    Program program{.scenario = std::move(scenario), .shaders = std::move(shaders)};
    DXLENS_TRY(loadFiles(program.scenario));
    DXLENS_TRY(check(program, !steps.empty()));
    if (!steps.empty())
        DXLENS_TRY(applyPatches(program, steps));
    if (!program.recordsHoldArguments)
        DXLENS_TRY(supplyRecordTables(program));
    return program;
}

}  // namespace dxlens::run
