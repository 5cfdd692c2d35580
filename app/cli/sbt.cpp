#include "app/cli/commands.h"
#include "app/cli/library_options.h"
#include "core/dxil/debug_module.h"
#include "core/project/describe.h"
#include "core/project/resolve.h"
#include "core/raytracing/record_members.h"
#include "core/report/shader_tables.h"
#include "core/scenario/scenario.h"
#include "core/support/files.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

namespace dxlens::cli {
namespace {

using raytracing::TableKind;

class SbtCommand final : public Command {
public:
    void declare(Options& options) override {
        options.add("FILE", files_, "The libraries of one ray-tracing pipeline, or a scenario", Options::kRequired);
        addLibraryOptions(options, inputs_);
        for (const TableKind kind : raytracing::kTableKinds) {
            const std::string_view name = nameOf(kind);
            options.add(text("--{}", name), orders_[static_cast<size_t>(kind)],
                        text("The {} table's exports in order, with commas; null for an empty record", name));
            options.add(text("--{}-stride", name), tables_[kind].stride, "Its stride in bytes, if not the smallest");
        }
        options.add("--identifier-size", tables_.identifierBytes, "Bytes in a shader identifier (default 32)");
        options.add("--call", call_,
                    "Take the ray's numbers from this TraceRay or CallShader of the report (default 0)");
        options.add("--ray-contribution", rayContribution_, "RayContributionToHitGroupIndex");
        options.add("--multiplier", multiplier_, "MultiplierForGeometryContributionToHitGroupIndex");
        options.add("--geometry", geometry_, "The geometry's index in its bottom-level structure");
        options.add("--instance", instance_, "InstanceContributionToHitGroupIndex");
        options.add("--miss-index", missIndex_, "MissShaderIndex");
        options.add("--callable-index", callableIndex_, "The index that CallShader gets");
        options.add("--dump", dump_, "Decode a table's bytes from this file");
        options.add("--table", dumpedTable_, "Which table the dump is: raygen, miss, hit (default) or callable");
        options.flag("--c-structs", asStructs_, "Print a C header with a struct for each record instead");
        options.flag("--json", asJson_, "Print one JSON object");
        options.footer("Examples:\n"
                       "  dxlens sbt scene.dxil --hit Mesh,MeshShadow,Sphere,null --instance 2\n"
                       "  dxlens sbt scene.dxil --dump hit_table.bin\n"
                       "  dxlens sbt scene.dxil --c-structs > records.h");
    }

    Expected<ExitStatus> run() override {
        DXLENS_TRY(checkUsage());
        DXLENS_ASSIGN(const project::Resolved libraries, loadLibraries());
        DXLENS_ASSIGN(const raytracing::StateObject state,
                      raytracing::buildStateObject(libraries.shaders, libraries.settings.application));
        if (state.exports.empty())
            return failure("{}: there is no ray-tracing shader or hit group; give a library that has some",
                           files_.front());
        DXLENS_ASSIGN(const inspect::TablesInspection result, inspectTables(state, libraries.scenario.get()));
        DXLENS_TRY(requireEffect(state, result.tables));
        warnAbout(state, result);
        warnOfLostBits("--ray-contribution", rayContribution_, 4);
        warnOfLostBits("--multiplier", multiplier_, 4);
        warnOfLostBits("--miss-index", missIndex_, 16);
        warnOfLostBits("--instance", instance_, 24);
        if (asStructs_)
            print(raytracing::tableStructs(state, result.tables));
        else
            print(asJson_ ? toLine(report::shaderTablesJson(state, result)) : report::shaderTablesText(state, result));
        return ExitStatus::Fine;
    }

private:
    bool choosesRay() const {
        return call_ || rayContribution_ || multiplier_ || geometry_ || instance_ || missIndex_ || callableIndex_;
    }

    Error checkUsage() const {
        if (asStructs_ && asJson_)
            return failure("--c-structs and --json exclude each other");
        if (asStructs_ && (!dump_.empty() || choosesRay()))
            return failure("{} no effect on --c-structs; run sbt once for each",
                           dump_.empty() ? "a ray's numbers have" : "--dump has");
        if (!dumpedTable_.empty() && dump_.empty())
            return failure("--table has no effect without --dump FILE");
        for (const TableKind kind : raytracing::kTableKinds)
            if (const std::string& order = orders_[static_cast<size_t>(kind)];
                !order.empty() && raytracing::splitNames(order).empty())
                return failure("--{} names no export; list some, or leave it out", nameOf(kind));
        return Error::success();
    }

    Error requireEffect(const raytracing::StateObject& state, const raytracing::ShaderTables& tables) const {
        for (const TableKind kind : raytracing::kTableKinds)
            if (tables_[kind].stride && tables[kind].entries.empty())
                return failure("--{0}-stride has no effect, because the {0} table has no record", nameOf(kind));
        if (callableIndex_ && tables[TableKind::Callable].entries.empty())
            return failure("--callable-index has no effect, because the callable table has no record");
        // loadApplicationState puts that root signature last.
        const auto takesGivenLocal = [&](const raytracing::Export& item) {
            const auto& local = item.association(raytracing::Role::LocalRootSignature);
            return local && (local->subobject == state.subobjects.size() - 1 || local->rival);
        };
        if (!inputs_.localRootSignatureFile.empty() && std::ranges::none_of(state.exports, takesGivenLocal))
            return failure("--local-root-signature has no effect, because --state-object gives every export another");
        return Error::success();
    }

    Expected<project::Resolved> loadLibraries() const {
        DXLENS_ASSIGN(project::Description description, project::describeFiles(files_));
        description.applicationFiles = inputs_;
        project::Resolved libraries = resolve(description);
        complainOfEach(libraries.remarks);
        if (!libraries.badFiles.empty())
            return failureFromText(libraries.errors());
        for (const project::StoredFilePtr& file : libraries.files)
            if (file->isRootSignature())
                return failure("{}: this is a root signature; give it with --local-root-signature", file->path);
        return libraries;
    }

    /// A table that no flag lists is the scenario's, if there is one.
    void chooseTables(const scenario::Scenario* given) {
        const auto* trace = given ? std::get_if<scenario::Trace>(&given->work) : nullptr;
        for (const TableKind kind : raytracing::kTableKinds) {
            raytracing::TableChoices& choices = tables_[kind];
            choices.order = raytracing::splitNames(orders_[static_cast<size_t>(kind)]);
            if (!trace || !choices.order.empty())
                continue;
            for (const scenario::Record& record : trace->table(kind).records)
                choices.order.push_back(record.name.empty() ? std::string(raytracing::kNullRecordName) : record.name);
            if (!choices.stride && !choices.order.empty())
                choices.stride = trace->table(kind).stride;
        }
    }

    /// What the answer rests on, and the user has not said.
    void noteAssumptions(inspect::TablesInspection& result, std::span<const raytracing::CallSite> sites,
                         bool hasScenario) const {
        for (const TableKind kind : raytracing::kTableKinds)
            if (hasScenario && tables_[kind].order.empty() && !result.tables[kind].entries.empty())
                result.doubts.push_back(
                    text("The scenario has no {0} records; this shows one for each {0} export.", nameOf(kind)));
        if (!choosesRay() || sites.empty())
            return;
        const raytracing::CallSite& site = sites[call_.value_or(0)];
        const raytracing::RayIndices usual;
        for (const auto& [flag, isOpen, value] :
             {std::tuple("--ray-contribution", !site.isCallable && !site.rayContribution && !rayContribution_,
                         usual.rayContribution),
              {"--multiplier", !site.isCallable && !site.multiplier && !multiplier_, usual.multiplier},
              {"--miss-index", !site.isCallable && !site.missIndex && !missIndex_, usual.missIndex},
              {"--callable-index", site.isCallable && !site.callableIndex && !callableIndex_, usual.callableIndex}})
            if (isOpen)
                result.doubts.push_back(text("{} computes an index at run time, which is taken as {}; give it with {}.",
                                             site.caller, value, flag));
    }

    Expected<inspect::TablesInspection> inspectTables(const raytracing::StateObject& state,
                                                      const scenario::Scenario* given) {
        chooseTables(given);
        const std::vector<raytracing::CallSite> sites = raytracing::callSitesOf(state);
        DXLENS_ASSIGN(raytracing::ShaderTables tables, raytracing::layOutTables(state, tables_));
        if (call_ && *call_ >= sites.size())
            return failure("--call is {}, but the shaders have {}, numbered from 0", *call_,
                           counted(sites.size(), "call"));
        inspect::TablesInspection result = inspect::inspectTables(state, std::move(tables), sites, chosenRay(sites));
        noteAssumptions(result, sites, given != nullptr);
        if (dump_.empty())
            return result;
        const std::string_view wanted = dumpedTable_.empty() ? nameOf(TableKind::HitGroup) : dumpedTable_;
        const auto kind =
            std::ranges::find_if(raytracing::kTableKinds, [&](TableKind item) { return nameOf(item) == wanted; });
        if (kind == raytracing::kTableKinds.end())
            return failure("--table is '{}'; choose raygen, miss, hit or callable", wanted);
        DXLENS_ASSIGN(const ByteBuffer bytes, readFile(dump_));
        DXLENS_ASSIGN(result.dump, within(dump_, raytracing::decodeTable(state, result.tables, *kind, bytes)));
        return result;
    }

    std::optional<raytracing::RayIndices> chosenRay(std::span<const raytracing::CallSite> sites) const {
        if (!choosesRay())
            return std::nullopt;
        const raytracing::RayIndices preset =
            sites.empty() ? raytracing::RayIndices() : sites[call_.value_or(0)].applyTo({});
        return raytracing::RayIndices{.rayContribution = rayContribution_.value_or(preset.rayContribution),
                                      .multiplier = multiplier_.value_or(preset.multiplier),
                                      .geometry = geometry_.value_or(0),
                                      .instanceContribution = instance_.value_or(0),
                                      .missIndex = missIndex_.value_or(preset.missIndex),
                                      .callableIndex = callableIndex_.value_or(preset.callableIndex)};
    }

    static void warnAbout(const raytracing::StateObject& state, const inspect::TablesInspection& inspection) {
        if (state.subobjects.empty())
            complain(
                "there are no subobjects, so no record has arguments; give --local-root-signature or --state-object");
        for (const Finding& finding : state.findings)
            complain(finding.message + " " + finding.fix);
        complainOfEach(inspection.doubts);
        std::map<std::string, dxil::SourceMap> sources;
        for (const Finding& warning : inspection.warnings) {
            const auto [known, isNew] = sources.try_emplace(warning.file);
            if (isNew)
                known->second =
                    dxil::findSources(**std::ranges::find(state.libraries, warning.file, &dxil::Shader::path));
            const std::string place = known->second.placeOf(warning.instruction);
            complain(text("{}: warning: {} {} [{}]", place.empty() ? warning.file : place, warning.message, warning.fix,
                          warning.rule));
        }
        for (const dxil::Shader* shader : state.libraries)
            if (!shader->isLibrary())
                complain(text("{}: is no library, so it has no part in the tables", shader->path));
        for (const raytracing::Record& record : inspection.tables.records)
            if (record.layout.size > raytracing::kMaxRecordBytes)
                complain(text("The record of {} takes {} bytes, and D3D12 allows {}.", state.exports[record.owner].name,
                              record.layout.size, raytracing::kMaxRecordBytes));
    }

    static void warnOfLostBits(std::string_view option, std::optional<uint32_t> value, uint32_t bits) {
        if (value && *value >> bits != 0)
            complain(text("D3D12 takes only the low {} bits of {}, so {} counts as {}", bits, option, *value,
                          *value % (1U << bits)));
    }

    std::vector<std::string> files_;
    project::ApplicationFiles inputs_;
    std::array<std::string, raytracing::kTableKinds.size()> orders_;
    raytracing::TableOptions tables_;
    std::optional<uint32_t> call_;
    std::optional<uint32_t> rayContribution_;
    std::optional<uint32_t> multiplier_;
    std::optional<uint32_t> geometry_;
    std::optional<uint32_t> instance_;
    std::optional<uint32_t> missIndex_;
    std::optional<uint32_t> callableIndex_;
    std::string dump_;
    std::string dumpedTable_;
    bool asStructs_ = false;
    bool asJson_ = false;
};

}  // namespace

std::unique_ptr<Command> makeSbtCommand() {
    return std::make_unique<SbtCommand>();
}

}  // namespace dxlens::cli
