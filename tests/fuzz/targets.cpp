#include "tests/fuzz/targets.h"

#include "core/container/container_writer.h"
#include "core/container/pipeline_state.h"
#include "core/container/runtime_data.h"
#include "core/diff/diff.h"
#include "core/dxil/listing.h"
#include "core/dxil/source_map.h"
#include "core/input/input.h"
#include "core/ir/printer.h"
#include "core/ir/writer.h"
#include "core/patch/driver.h"
#include "core/pipeline/check.h"
#include "core/report/inspection.h"
#include "core/rootsig/text.h"
#include "core/run/program.h"
#include "core/scenario/file.h"
#include "core/scenario/generate.h"
#include "core/spirv/translate.h"
#include "core/support/files.h"
#include "tests/fuzz/readers.h"
#include "tests/fuzz/seeds.h"
#include "tests/support/data.h"

#include "core/container/embedded.h"
#include "core/debug/trace.h"
#include "core/measure/ranking.h"
#include "core/raytracing/table_dump.h"
#include "tests/raytracing/libraries.h"
#include <llvm/Support/xxhash.h>
#include <nlohmann/json.hpp>

namespace dxlens::fuzz {
namespace {

template <class T>
bool succeeds(Expected<T> result) {
    return test::errorOf(std::move(result)).empty();
}

void exercise(const dxil::ShaderPtr& shader) {
    const std::span alone(&shader, 1);
    succeeds(report::inspectionJson(*shader));
    succeeds(report::inspectionText(*shader));
    dxil::disassemble(*shader);
    dxil::mapSources(*shader);
    pipeline::checkPipeline(alone);
    succeeds(spirv::translate(*shader));
    succeeds(scenario::generateScenario(alone));
    for (const std::string_view pass : {"none", "view=1", "repack", "records", "urb"})
        if (const auto result = llvm::expectedToStdOptional(patch::applyPatches(alone, pass, {.validator = ""})))
            succeeds(diff::compare(*shader, *result->shaders.front(), diff::Kinship::Patched));
}

bool openAnything(Bytes input) {
    const std::optional<input::InputFile> file = llvm::expectedToStdOptional(input::loadBytes("fuzz", input));
    if (file)
        std::ranges::for_each(file->shaders, exercise);
    return file.has_value();
}

/// A listing cannot be patched or run, so its module goes on as bitcode too.
bool openListing(Bytes input) {
    const std::optional<input::InputFile> file = llvm::expectedToStdOptional(input::loadBytes("fuzz", input));
    if (!file)
        return false;
    for (const dxil::ShaderPtr& shader : file->shaders)
        if (shader->form != dxil::Form::Listing || !openAnything(ir::writeBitcode(shader->module)))
            exercise(shader);
    return true;
}

/// Puts a part into a shader, and opens that. It takes a hundred times as long as reading the part, so only one in
/// eight goes on, chosen by its contents.
void openInside(std::string_view shader, std::string_view name, Bytes part) {
    if (llvm::xxh3_64bits({part.data(), part.size()}) % 8 != 0)
        return;
    const ByteBuffer host = test::valueOf(readFile(test::dataPath(shader)));
    openAnything(container::withPart(test::valueOf(container::readContainer(host)), name, part).bytes);
}

bool openRuntimeData(Bytes part) {
    const bool isRead = succeeds(container::readRuntimeData(part));
    if (isRead)
        openInside("features/dxr_table_offsets.lib.dxil", "RDAT", part);
    return isRead;
}

bool openPipelineState(Bytes part) {
    const bool isRead = succeeds(container::readPipelineState(part));
    if (isRead)
        openInside("examples/stereo_viewid.vs.dxil", "PSV0", part);
    return isRead;
}

bool useRootSignature(Expected<rootsig::RootSignature> signature) {
    if (signature) {
        toHlsl(*signature);
        openInside("features/root_signatures.ps.dxil", "RTS0", writeRootSignature(*signature));
    }
    return succeeds(std::move(signature));
}

bool openScenario(Bytes input) {
    const std::string folder = test::dataPath("run");
    const auto parsed = llvm::expectedToStdOptional(scenario::parseScenario(asText(input), folder));
    if (!parsed)
        return false;
    scenario::writeScenario(*parsed, folder);
    if (const auto shaders = llvm::expectedToStdOptional(run::loadShaders(*parsed)))
        for (const std::string_view passes : {"none", "records", "urb"})
            succeeds(run::prepare(*parsed, *shaders, test::valueOf(patch::parseSteps(passes))));
    return true;
}

/// The whole containers of a damaged cache open too, so it gives whether there was no other.
bool openCache(Bytes input) {
    return succeeds(input::loadBytes("fuzz", input)) && container::findContainers(input).damage.empty();
}

bool openTableDump(Bytes dump) {
    static const raytracing::LoadedState kState = raytracing::forest();
    static const raytracing::ShaderTables kTables = test::valueOf(layOutTables(kState));
    succeeds(decodeTable(kState, kTables, raytracing::TableKind::Miss, dump));
    return succeeds(decodeTable(kState, kTables, raytracing::TableKind::HitGroup, dump));
}

/// As the value of each option that has a syntax of its own.
bool readOption(Bytes input) {
    const auto [stage, place] = llvm::StringRef(asText(input)).split(' ');
    const std::optional<debug::Target> target = llvm::expectedToStdOptional(debug::parseTarget(stage, place));
    if (target)
        target->label();
    const bool isLimit = succeeds(measure::parseLimit(asText(input)));
    const bool isOrder = succeeds(measure::parseOrder(asText(input)));
    return succeeds(patch::parseSteps(asText(input))) || target || isLimit || isOrder;
}

std::vector<ByteBuffer> smallContainers() {
    std::vector<ByteBuffer> files = filesIn("features", ".dxil");
    std::erase_if(files, [](const ByteBuffer& file) { return file.size() > kLargestSeedBytes; });
    return files;
}

std::vector<ByteBuffer> partsNamed(std::string_view name) {
    std::vector<ByteBuffer> parts;
    for (const ByteBuffer& file : smallContainers()) {
        const container::Container whole = test::valueOf(container::readContainer(file));
        if (const std::optional<Bytes> part = whole.find(name))
            parts.emplace_back(part->begin(), part->end());
    }
    return parts;
}

std::vector<ByteBuffer> rootSignatureTexts() {
    std::vector<ByteBuffer> texts;
    for (const ByteBuffer& part : partsNamed("RTS0")) {
        const std::string source = toHlsl(test::valueOf(rootsig::readRootSignature(part)));
        texts.emplace_back(source.begin(), source.end());
    }
    return texts;
}

std::vector<ByteBuffer> listings() {
    std::vector<ByteBuffer> files = filesIn("forms", ".txt");
    llvm::append_range(files, filesIn("forms", ".ll"));
    llvm::append_range(files, filesIn("urb", ".ll"));
    for (const std::string& name : test::dataFiles("features"))
        if (const std::string listing = ir::Printer(test::loadShader(name)->module).module();
            listing.size() <= kLargestSeedBytes)
            files.emplace_back(listing.begin(), listing.end());
    return files;
}

constexpr Target kTargets[] = {
    {"container", openAnything, smallContainers, mutateContainer},
    {"bitcode", openAnything, [] { return partsNamed("DXIL"); }, mutateProgram},
    {"pdb", openAnything, [] { return filesIn("forms", ".pdb"); }, mutateWords},
    {"header", openAnything, [] { return filesIn("forms", ".h"); }, mutateText},
    {"listing", openListing, listings, mutateText},
    {"rdat", openRuntimeData, [] { return partsNamed("RDAT"); }, mutateWords},
    {"psv0", openPipelineState, [] { return partsNamed("PSV0"); }, mutateWords},
    {"root_signature", [](Bytes input) { return useRootSignature(rootsig::readRootSignature(input)); },
     [] { return partsNamed("RTS0"); }, mutateWords},
    {"root_signature_text", [](Bytes input) { return useRootSignature(rootsig::parseRootSignature(asText(input))); },
     rootSignatureTexts, mutateText},
    {"scenario", openScenario, [] { return filesIn("run", ".run.json"); }, mutateText},
    {"image", openImage, images, mutateImage},
    {"mesh", openMesh, meshes, mutateMesh},
    {"project", openProjectFile, projectFiles, mutateText},
    {"symbols", openSymbols, symbolFiles, mutatePdb},
    {"debugger", debugShader, shadersWithDebugInformation, mutateDebugCode},
    {"reference", runShader, shadersToRun, mutateCode},
    {"work_graph", openWorkGraph, workGraphs, mutateCode},
    {"model5", openAnything, model5Shaders, mutateContainer},
    {"cache", openCache, shaderCaches, mutateWords},
    {"table_dump", openTableDump, tableDumps, mutateWords},
    {"option", readOption, optionValues, mutateText},
};

}  // namespace

std::span<const Target> coreTargets() {
    return kTargets;
}

}  // namespace dxlens::fuzz
